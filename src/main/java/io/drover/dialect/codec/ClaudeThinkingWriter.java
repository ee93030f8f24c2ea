package io.drover.dialect.codec;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.json.JsonTrees;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes Claude's {@code thinking} and {@code output_config.effort}, which are the same in Messages and in Converse.
 *
 * @param outputCap the request's cap on output tokens
 * @param budgetForbidden whether the turns rule out thinking by a budget. Claude then rejects a prefill, and also a
 *     tool loop that did not begin with its own thinking.
 */
public record ClaudeThinkingWriter(TargetProfile profile, long outputCap, boolean budgetForbidden) {
    private static final int MIN_BUDGET_TOKENS = 1024;
    private static final int DEFAULT_OUTPUT_CAP = 16_384;

    /** Returns the cap for a request that must have one: the caller's, or else the model's own limit if that is known. */
    public static long outputCapOf(Conversation conversation, TargetProfile profile) {
        TuningParameter.Setting given = conversation.tuningParameters().get(TuningParameter.MAX_OUTPUT);
        return profile.clampOutputCap(
                given != null
                        ? given.value().intValue()
                        : requireNonNullElse(profile.maxOutputTokens(), DEFAULT_OUTPUT_CAP));
    }

    /** Writes the thinking setting that is nearest to the requested one, and returns whether the model will think. */
    public boolean write(ObjectNode into, @Nullable ReasoningOptions requested, boolean forcesTool) {
        ReasoningOptions reasoning = profile.adaptReasoning(requested, forcesTool);
        if (reasoning == null) {
            return profile.willReason(null);
        }
        if (!reasoning.isEnabled()) {
            into.set("thinking", JsonTrees.objectOfType("disabled"));
            return false;
        }
        if (!profile.capabilities().usesThinkingBudget(reasoning)) {
            into.set(
                    "thinking",
                    JsonTrees.objectOfType("adaptive").put("display", reasoning.visible() ? "summarized" : "omitted"));
            if (reasoning.effort() != null) {
                into.withObjectProperty("output_config")
                        .put("effort", reasoning.effort().label());
            }
            return true;
        }
        // The budget must be below the output cap. A budget that Drover chooses leaves half of the cap for the answer.
        long budget = Math.max(
                MIN_BUDGET_TOKENS,
                Math.min(
                        reasoning.budgetOrDefault(), reasoning.budgetTokens() == null ? outputCap / 2 : outputCap - 1));
        if (budget >= outputCap || budgetForbidden) {
            profile.dropped().add(reasoning.field());
            return false;
        }
        into.set("thinking", JsonTrees.objectOfType("enabled").put("budget_tokens", budget));
        return true;
    }
}
