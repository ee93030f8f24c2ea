package io.drover.provider.bedrock;

import static io.drover.provider.spi.ErrorMatchers.beginsWith;
import static io.drover.provider.spi.ErrorMatchers.hasCode;
import static io.drover.provider.spi.ErrorMatchers.mentions;

import io.drover.common.FailureKind;
import io.drover.provider.spi.ProviderError;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Bedrock's own types of error and wordings, where its status says too little or, inside a stream, there is none. A type
 * begins with a capital in a header, and with a small letter in a stream.
 */
final class BedrockErrors {
    private record Rule(FailureKind kind, Predicate<ProviderError> matches) {}

    /** The first rule that matches decides. */
    private static final List<Rule> RULES = List.of(
            new Rule(FailureKind.RATE_LIMITED, hasCode("ThrottlingException|ServiceQuotaExceeded")),
            new Rule(FailureKind.NO_CAPACITY, hasCode("ModelNotReady")),
            new Rule(FailureKind.TIMEOUT, hasCode("ModelTimeout")),
            new Rule(
                    FailureKind.KEY_REFUSED,
                    hasCode(
                            "UnrecognizedClient|ExpiredToken|(Invalid|Incomplete)Signature|MissingAuthenticationToken")),
            // Any other 403 may be about one model, so it does not take the key from other deployments.
            new Rule(
                    FailureKind.KEY_REFUSED,
                    beginsWith("invalid API key format|authentication failed|authorization header is missing"
                            + "|bearer token has expired|signature expired|the request signature we calculated"
                            + "|the security token included in the request is (invalid|expired)")),
            // These three say that the deployment's model cannot be reached by this id, route or account.
            new Rule(FailureKind.MODEL_MISSING, hasCode("UnknownOperation")),
            new Rule(
                    FailureKind.MODEL_MISSING,
                    beginsWith(
                            "the provided model identifier is invalid|invocation of model .{1,300} with on-demand throughput"
                                    + "|this action doesn.t support the model")),
            new Rule(
                    FailureKind.MODEL_MISSING,
                    mentions("isn.t supported on this route|data retention mode \\S+ is not available")),
            // The caller then gets an estimate.
            new Rule(
                    FailureKind.INEXPRESSIBLE,
                    mentions("(doesn.t|does not) support (counting tokens|token count|CountTokens)")),
            new Rule(FailureKind.INEXPRESSIBLE, beginsWith("the provided service tier is not supported")),
            new Rule(FailureKind.PROMPT_TOO_LONG, mentions("input tokens exceeded|too many input tokens")),
            new Rule(FailureKind.STATE_REFUSED, mentions("doesn.t support (the )?reasoning ?content")));

    private BedrockErrors() {}

    /** Returns null to leave the error to the rules that all providers share. */
    static @Nullable FailureKind kindOf(ProviderError error) {
        return RULES.stream()
                .filter(rule -> rule.matches().test(error))
                .map(Rule::kind)
                .findFirst()
                .orElse(null);
    }
}
