package io.drover.common;

import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import java.util.Set;

/**
 * What a model takes in a request.
 *
 * @param efforts with {@link ReasoningEffort#NONE} if reasoning can be turned off
 * @param prefill a conversation that ends in the model's own turn
 * @param systemTurns a system turn in mid-conversation
 * @param outputSchema an output schema that the provider enforces
 * @param guessed how it reasons is only what is usual at its provider, so a caller who speaks its dialect may know better
 */
public record ModelCapabilities(
        Thinking thinking,
        Set<ReasoningEffort> efforts,
        boolean thinksByDefault,
        Support sampling,
        Support forcedTools,
        boolean penalties,
        boolean stop,
        boolean prefill,
        boolean systemTurns,
        boolean outputSchema,
        boolean toolsNeedResponses,
        boolean guessed) {

    /** The plainest of models: it does not reason, and takes all else but a system turn in mid-conversation. */
    public static final ModelCapabilities BASELINE = new ModelCapabilities(
            Thinking.NONE,
            Set.of(ReasoningEffort.LOW, ReasoningEffort.MEDIUM, ReasoningEffort.HIGH),
            false,
            Support.ALWAYS,
            Support.ALWAYS,
            true,
            true,
            true,
            false,
            true,
            false,
            false);

    public ModelCapabilities asGuess() {
        return new ModelCapabilities(
                thinking,
                efforts,
                thinksByDefault,
                sampling,
                forcedTools,
                penalties,
                stop,
                prefill,
                systemTurns,
                outputSchema,
                toolsNeedResponses,
                true);
    }

    /** How the model is told to reason. */
    public enum Thinking {
        NONE,
        BUDGET,
        EFFORT,
        EITHER
    }

    public enum Support {
        ALWAYS,
        WITHOUT_THINKING,
        NEVER;

        public boolean allows(boolean thinking) {
            return this == ALWAYS || (this == WITHOUT_THINKING && !thinking);
        }
    }

    /** Whether to tell it a number of tokens, and not a level. */
    public boolean usesThinkingBudget(ReasoningOptions reasoning) {
        return thinking == Thinking.BUDGET || (thinking == Thinking.EITHER && reasoning.budgetTokens() != null);
    }
}
