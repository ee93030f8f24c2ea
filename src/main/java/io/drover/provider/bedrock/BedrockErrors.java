package io.drover.provider.bedrock;

import static io.drover.provider.spi.ErrorMatchers.beginsWith;
import static io.drover.provider.spi.ErrorMatchers.hasCode;
import static io.drover.provider.spi.ErrorMatchers.mentions;

import io.drover.common.FailureKind;
import io.drover.provider.spi.ErrorRule;
import java.util.List;

/**
 * Bedrock's own types of error and wordings, where its status says too little or, inside a stream, there is none. A type
 * begins with a capital in a header, and with a small letter in a stream.
 */
final class BedrockErrors {
    static final List<ErrorRule> RULES = List.of(
            new ErrorRule(FailureKind.RATE_LIMITED, hasCode("ThrottlingException|ServiceQuotaExceeded")),
            new ErrorRule(FailureKind.NO_CAPACITY, hasCode("ModelNotReady")),
            new ErrorRule(FailureKind.TIMEOUT, hasCode("ModelTimeout")),
            new ErrorRule(
                    FailureKind.KEY_REFUSED,
                    hasCode(
                            "UnrecognizedClient|ExpiredToken|(Invalid|Incomplete)Signature|MissingAuthenticationToken")),
            // Any other 403 may be about one model, so it does not take the key from other deployments.
            new ErrorRule(
                    FailureKind.KEY_REFUSED,
                    beginsWith("invalid API key format|authentication failed|authorization header is missing"
                            + "|bearer token has expired|signature expired|the request signature we calculated"
                            + "|the security token included in the request is (invalid|expired)")),
            // These three say that the deployment's model cannot be reached by this id, route or account.
            new ErrorRule(FailureKind.MODEL_MISSING, hasCode("UnknownOperation")),
            new ErrorRule(
                    FailureKind.MODEL_MISSING,
                    beginsWith(
                            "the provided model identifier is invalid|invocation of model .{1,300} with on-demand throughput"
                                    + "|this action doesn.t support the model")),
            new ErrorRule(
                    FailureKind.MODEL_MISSING,
                    mentions("isn.t supported on this route|data retention mode \\S+ is not available")),
            // The caller then gets an estimate.
            new ErrorRule(
                    FailureKind.INEXPRESSIBLE,
                    mentions("(doesn.t|does not) support (counting tokens|token count|CountTokens)")),
            new ErrorRule(FailureKind.INEXPRESSIBLE, beginsWith("the provided service tier is not supported")),
            new ErrorRule(FailureKind.PROMPT_TOO_LONG, mentions("input tokens exceeded|too many input tokens")),
            new ErrorRule(FailureKind.STATE_REFUSED, mentions("doesn.t support (the )?reasoning ?content")));

    private BedrockErrors() {}
}
