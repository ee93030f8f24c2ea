package io.drover.provider;

import static io.drover.provider.spi.ErrorMatchers.beginsWith;
import static io.drover.provider.spi.ErrorMatchers.hasCode;
import static io.drover.provider.spi.ErrorMatchers.mentions;

import io.drover.common.FailureKind;
import io.drover.provider.spi.ProviderError;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * The wordings and codes that say what an error means, where its status does not. They apply to every provider, even
 * where they match one vendor's wording, because a compatible server may be a proxy that relays any vendor's errors.
 */
final class SharedErrorRules {
    private record Rule(FailureKind kind, IntPredicate status, Predicate<ProviderError> matches) {}

    private static final IntPredicate ANY_STATUS = between(400, 599);

    /** Many servers use these statuses for whatever they refuse. */
    private static final IntPredicate VAGUE_STATUS = is(400).or(is(412)).or(is(422));

    /** A rate limit's message may advise shorter prompts. */
    private static final IntPredicate NOT_A_RATE_LIMIT = is(429).negate();

    /** The first rule that matches decides. */
    private static final List<Rule> RULES = List.of(
            // OpenRouter refuses one request that costs more than the account has left, while cheaper ones still pass.
            new Rule(
                    FailureKind.TOO_LARGE_FOR_PROVIDER,
                    is(402),
                    mentions(
                            "weight_exceeds_budget",
                            "requires more credits, or fewer max_tokens",
                            "^prompt tokens limit exceeded")),
            new Rule(
                    FailureKind.CREDIT_RESERVED,
                    is(402),
                    mentions("in_flight_budget", "your current in-flight requests")),
            new Rule(FailureKind.OUT_OF_MONEY, is(402), error -> true),
            new Rule(
                    FailureKind.OUT_OF_MONEY,
                    ANY_STATUS,
                    hasCode(
                            "insufficient_(quota|balance)",
                            "credit_balance",
                            "spend_limit",
                            "usage_limit_exceeded",
                            "billing_",
                            "exceeded_current_quota",
                            "arrearage")),
            new Rule(
                    FailureKind.OUT_OF_MONEY,
                    VAGUE_STATUS.or(is(429)).or(is(500)),
                    beginsWith(
                            "insufficient (account )?balance",
                            "your team \\S+ has either used all available credits",
                            "account \\S+ is suspended")),
            new Rule(FailureKind.KEY_REFUSED, is(401), error -> true),
            new Rule(
                    FailureKind.KEY_REFUSED,
                    ANY_STATUS,
                    hasCode(
                            "API_KEY_INVALID",
                            "invalid_?api_?key",
                            "organization_(on_hold|restricted)",
                            "key_creator_not_member",
                            "cmek_key_(disabled|network_blocked)")),
            new Rule(
                    FailureKind.KEY_REFUSED,
                    VAGUE_STATUS,
                    beginsWith(
                            "(incorrect|invalid|wrong) API[ -]key",
                            "API key (not valid|is invalid|expired)",
                            "please pass a valid API key")),
            new Rule(FailureKind.KEY_FORBIDDEN, VAGUE_STATUS, beginsWith("user location is not supported")),
            new Rule(FailureKind.TOO_LARGE_FOR_PROVIDER, is(429), beginsWith("request too large")),
            // Groq has a status of its own for a service tier that is full.
            new Rule(FailureKind.NO_CAPACITY, is(498), error -> true),
            new Rule(FailureKind.NO_CAPACITY, VAGUE_STATUS, hasCode("capacity_exceeded", "no_capacity")),
            new Rule(
                    FailureKind.PROMPT_TOO_LONG,
                    NOT_A_RATE_LIMIT,
                    mentions(
                            "context_length_exceeded",
                            "too_many_prompt_tokens",
                            "exceed_context_size",
                            "(prompt|input|all messages) (is )?too long",
                            "(exceed|greater than|longer than).{0,60}context (length|size|window|limit)",
                            "context (length|size|window) (has been |is |was )?exceed",
                            "maximum (context|prompt|model) length",
                            "exceeds the maximum number of tokens",
                            "exceeded model token limit",
                            "prompt exceeds max length",
                            "range of input length should be",
                            "reduce the length of the messages",
                            "too large for model with",
                            "is longer than the model",
                            "^too many tokens: ",
                            "tokens \\+ .max_new_tokens. must be <=")),
            new Rule(
                    FailureKind.STATE_REFUSED,
                    between(400, 499).and(NOT_A_RATE_LIMIT),
                    mentions(
                            "invalid .?signature",
                            "thought.signature",
                            "invalid_encrypted_content",
                            "encrypted content.*could not be",
                            "thinking.*cannot be modified",
                            "bound to a different conversation",
                            "expected .thinking",
                            "must be passed back",
                            "reasoning_content is missing",
                            "item with id .rs_",
                            "must be verified to generate reasoning summaries")),
            // Gemini answers 403 for a cache or a file that has expired, or that belongs to another project.
            new Rule(
                    FailureKind.STATE_NOT_HELD,
                    NOT_A_RATE_LIMIT,
                    mentions(
                            "previous_response_not_found", "(previous response|item|conversation) with id .* not found",
                            "^CachedContent not found", "permission to access the (File|CachedContent)")),
            new Rule(
                    FailureKind.MODEL_MISSING,
                    VAGUE_STATUS,
                    mentions(
                            "model.not.found",
                            "DeploymentNotFound",
                            "\\b(invalid|unknown|unavailable)_model\\b",
                            "model_(decommissioned|not_available)",
                            "^ *model not exist",
                            "not a valid model",
                            "^(invalid|unknown) model(:|,| name| id)",
                            "supported API model names",
                            "^the (requested )?model \\S+ does not exist",
                            "^model \\S+ (is |was )?not found",
                            "^publisher model \\S+ (was not found|is not servable)",
                            "is not allowed to use publisher model")));

    private SharedErrorRules() {}

    static Optional<FailureKind> kindOf(int status, ProviderError error) {
        return RULES.stream()
                .filter(rule -> rule.status().test(status) && rule.matches().test(error))
                .map(Rule::kind)
                .findFirst();
    }

    private static IntPredicate is(int expected) {
        return status -> status == expected;
    }

    private static IntPredicate between(int lowest, int highest) {
        return status -> status >= lowest && status <= highest;
    }
}
