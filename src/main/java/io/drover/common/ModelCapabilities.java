package io.drover.common;

import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The features that a model accepts in a request.
 *
 * @param efforts the reasoning efforts that it takes, including {@link ReasoningEffort#NONE} if reasoning can be turned
 *     off
 * @param sampling when it takes temperature, top-p, top-k and penalties
 * @param forcedTools when a request may force it to call a tool
 * @param prefill whether a conversation may end in the model's own turn
 * @param systemTurns whether a system turn may come in the middle of a conversation
 * @param outputSchema whether the provider enforces an output schema
 * @param toolsNeedResponses whether a Chat call with tools must be sent as Responses
 * @param converseFamily its family on Bedrock's Converse API, or null to tell that from its id
 * @param guessed whether its reasoning settings are only its provider's usual ones, in which case a caller who speaks
 *     its dialect may know better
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
        @Nullable ConverseFamily converseFamily,
        boolean guessed,
        ChatHabits chatHabits) {

    /**
     * The capabilities that all others are derived from. Such a model does not reason, and accepts everything else
     * except a system turn in the middle of a conversation.
     */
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
            null,
            false,
            ChatHabits.NONE);

    public ModelCapabilities asGuess() {
        return copyWith(true, chatHabits, converseFamily);
    }

    public ModelCapabilities withChatHabits(ChatHabits habits) {
        return copyWith(guessed, habits, converseFamily);
    }

    public ModelCapabilities withConverseFamily(ConverseFamily family) {
        return copyWith(guessed, chatHabits, family);
    }

    private ModelCapabilities copyWith(boolean isGuess, ChatHabits habits, @Nullable ConverseFamily family) {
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
                family,
                isGuess,
                habits);
    }

    /** How a request sets the amount of reasoning: as a budget of tokens, as a level of effort, or as either. */
    public enum Thinking {
        NONE,
        BUDGET,
        EFFORT,
        EITHER
    }

    /** When a model supports a feature. Some models refuse a feature only while they reason. */
    public enum Support {
        ALWAYS,
        WITHOUT_THINKING,
        NEVER;

        public boolean allows(boolean thinking) {
            return this == ALWAYS || (this == WITHOUT_THINKING && !thinking);
        }
    }

    /** Returns whether to send the amount of reasoning as a number of tokens instead of a level of effort. */
    public boolean usesThinkingBudget(ReasoningOptions reasoning) {
        return thinking == Thinking.BUDGET || (thinking == Thinking.EITHER && reasoning.budgetTokens() != null);
    }

    /** Returns the configured family, or else the one that the model's id shows. */
    public ConverseFamily converseFamilyOf(String modelId) {
        return converseFamily == null ? ConverseFamily.of(modelId) : converseFamily;
    }
}
