package io.drover.provider.bedrock;

import io.drover.common.FailureKind;
import io.drover.provider.spi.ProviderError;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Bedrock's own types of error and wordings, where its status says too little or, inside a stream, there is none. A type
 * begins with a capital in a header, and with a small letter in a stream.
 */
final class BedrockErrors {
    private record Rule(FailureKind kind, Predicate<ProviderError> matches) {}

    /** The first rule that matches decides. */
    private static final List<Rule> RULES = List.of(
            new Rule(FailureKind.RATE_LIMITED, hasType("ThrottlingException|ServiceQuotaExceeded")),
            new Rule(FailureKind.NO_CAPACITY, hasType("ModelNotReady")),
            new Rule(FailureKind.TIMEOUT, hasType("ModelTimeout")),
            new Rule(
                    FailureKind.KEY_REFUSED,
                    hasType(
                            "UnrecognizedClient|ExpiredToken|(Invalid|Incomplete)Signature|MissingAuthenticationToken")),
            // Any other 403 may be about one model, so it does not take the key from other deployments.
            new Rule(
                    FailureKind.KEY_REFUSED,
                    beginsWith("invalid API key format|authentication failed|authorization header is missing"
                            + "|bearer token has expired|signature expired|the request signature we calculated"
                            + "|the security token included in the request is (invalid|expired)")),
            // These three say that the deployment's model cannot be reached by this id, route or account.
            new Rule(FailureKind.MODEL_MISSING, hasType("UnknownOperation")),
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

    private static Predicate<ProviderError> hasType(String regex) {
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
        return error -> error.hasCode(pattern);
    }

    private static Predicate<ProviderError> beginsWith(String regex) {
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
        return error -> error.beginsWith(pattern);
    }

    private static Predicate<ProviderError> mentions(String regex) {
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
        return error -> error.mentions(pattern);
    }
}
