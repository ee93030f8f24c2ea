package io.drover.conversation;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A wish for reasoning, or with {@link ReasoningEffort#NONE} against it.
 *
 * @param effort absent where that is left to the model
 * @param budget in tokens, if the caller gave one
 * @param shown whether the caller wants to read it
 * @param field what the caller's dialect calls this
 */
public record ReasoningOptions(
        @Nullable ReasoningEffort effort, @Nullable Long budget, boolean shown, String field) {
    public boolean isOn() {
        return effort != ReasoningEffort.NONE;
    }

    public ReasoningOptions at(@Nullable ReasoningEffort other) {
        return new ReasoningOptions(other, budget, shown, field);
    }

    public long budgetOrDefault() {
        return budget != null
                ? budget
                : requireNonNullElse(effort, ReasoningEffort.MEDIUM).budget();
    }
}
