package io.drover.conversation;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request in a dialect-neutral form. Each codec reads requests into this form and writes requests from it.
 *
 * @param reasoning null if the caller did not mention reasoning, which leaves the model's default in place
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

    /** Returns whether the first turn is a system prompt. A system turn that no turn follows is the model's only input. */
    public boolean hasSystemPrompt() {
        return turns.size() > 1 && turns.get(0).role() == Turn.Role.SYSTEM;
    }

    public List<Turn> turnsAfterSystemPrompt() {
        return hasSystemPrompt() ? turns.subList(1, turns.size()) : turns;
    }

    /** Returns whether the last turn is an assistant turn that the model is asked to continue. */
    public boolean endsInPrefill() {
        return !turns.isEmpty() && turns.get(turns.size() - 1).role() == Turn.Role.ASSISTANT;
    }
}
