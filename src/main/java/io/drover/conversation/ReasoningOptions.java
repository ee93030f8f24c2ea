package io.drover.conversation;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * The reasoning that a caller asked for. An effort of {@link ReasoningEffort#NONE} turns reasoning off.
 *
 * @param effort null if the effort is left to the model
 * @param budgetTokens null if the caller gave no budget
 * @param visible whether the caller wants to read the reasoning
 * @param field the name of this setting in the caller's dialect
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
