package io.drover.conversation;

import java.util.Set;

/**
 * What a model takes in a request.
 *
 * @param efforts with {@link Effort#NONE} if reasoning can be turned off
 * @param prefill a conversation that ends in the model's own turn
 * @param systemTurns a system turn in mid-conversation
 * @param outputSchema an output schema that the provider enforces
 */
public record Accepts(
        Thinking thinking,
        Set<Effort> efforts,
        boolean thinksByDefault,
        When sampling,
        When forcedTools,
        boolean penalties,
        boolean stop,
        boolean prefill,
        boolean systemTurns,
        boolean outputSchema,
        boolean toolsNeedResponses) {

    /** How the model is told to reason. */
    public enum Thinking {
        NONE,
        BUDGET,
        EFFORT,
        EITHER
    }

    public enum When {
        ALWAYS,
        WITHOUT_THINKING,
        NEVER;

        public boolean holds(boolean thinking) {
            return this == ALWAYS || (this == WITHOUT_THINKING && !thinking);
        }
    }

    /** Whether to tell it a number of tokens, and not a level. */
    public boolean takesAsBudget(Reasoning reasoning) {
        return thinking == Thinking.BUDGET || (thinking == Thinking.EITHER && reasoning.budget() != null);
    }
}
