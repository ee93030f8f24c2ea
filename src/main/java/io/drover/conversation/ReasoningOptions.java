package io.drover.conversation;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A wish for reasoning, or with {@link ReasoningEffort#NONE} against it.
 *
 * @param effort absent where that is left to the model
 * @param budgetTokens in tokens, if the caller gave one
 * @param visible whether the caller wants to read it
 * @param field what the caller's dialect calls this
 */
public record ReasoningOptions(
        @Nullable ReasoningEffort effort, @Nullable Long budgetTokens, boolean visible, String field) {
    public boolean isEnabled() {
        return effort != ReasoningEffort.NONE;
    }

    public ReasoningOptions withEffort(@Nullable ReasoningEffort newEffort) {
        return new ReasoningOptions(newEffort, budgetTokens, visible, field);
    }

    public long budgetOrDefault() {
        return budgetTokens != null
                ? budgetTokens
                : requireNonNullElse(effort, ReasoningEffort.MEDIUM).budgetTokens();
    }
}
