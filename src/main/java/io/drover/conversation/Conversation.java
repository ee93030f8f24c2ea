package io.drover.conversation;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request in no dialect. Each codec reads into this and writes from it.
 *
 * @param reasoning absent if the caller said nothing of it, which leaves the model's default
 */
public record Conversation(
        List<Turn> turns,
        List<Tool> tools,
        Tool.@Nullable Choice toolChoice,
        @Nullable OutputFormat format,
        @Nullable ReasoningOptions reasoning,
        Map<TuningParameter, TuningParameter.Setting> tuningParameters) {

    public Conversation withTurns(List<Turn> newTurns) {
        return new Conversation(newTurns, tools, toolChoice, format, reasoning, tuningParameters);
    }

    public Conversation withoutFormat() {
        return new Conversation(turns, tools, toolChoice, null, reasoning, tuningParameters);
    }

    public boolean forcesTool() {
        return toolChoice != null && toolChoice.mode() == Tool.Mode.REQUIRED && !tools.isEmpty();
    }

    /** Whether the model is to go on from words that were put in its mouth. */
    public boolean endsInPrefill() {
        return !turns.isEmpty() && turns.get(turns.size() - 1).role() == Turn.Role.ASSISTANT;
    }
}
