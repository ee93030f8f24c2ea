package io.drover.dialect.codec;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import org.jspecify.annotations.Nullable;

/** Reads Claude's {@code thinking}, which is the same in Messages and in Converse. */
public final class ClaudeThinkingReader {
    private ClaudeThinkingReader() {}

    /**
     * @param thinking a setting that has a type
     * @param effort the effort that the request gives beside it
     */
    public static ReasoningOptions read(RequestFieldReader thinking, @Nullable ReasoningEffort effort, String field) {
        boolean visible = !thinking.text("display").equals("omitted");
        return switch (thinking.text("type")) {
            case "disabled" -> new ReasoningOptions(ReasoningEffort.NONE, null, false, field);
            case "enabled" -> {
                int usual = requireNonNullElse(effort, ReasoningEffort.MEDIUM).budgetTokens();
                long budget = Math.max(1, thinking.integer("budget_tokens", usual));
                yield new ReasoningOptions(
                        requireNonNullElse(effort, ReasoningEffort.ofBudget(budget)), budget, visible, field);
            }
            default -> new ReasoningOptions(effort, null, visible, field);
        };
    }
}
