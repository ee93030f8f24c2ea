package io.drover.dialect.translation;

import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolCallIds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts turns into the form that every provider accepts. Adjacent turns of one role are merged, each tool call has a
 * unique id and its result in the next turn, and only the target's own reasoning remains. Adding turns to a history
 * never changes how its beginning is normalized.
 */
final class TurnNormalizer {
    private final TargetProfile profile;
    private final List<Turn> normalized = new ArrayList<>();
    private final Set<String> usedIds = new HashSet<>();

    private TurnNormalizer(TargetProfile profile) {
        this.profile = profile;
    }

    static List<Turn> normalize(List<Turn> turns, TargetProfile profile) {
        TurnNormalizer normalizer = new TurnNormalizer(profile);
        int next = 0;
        while (next < turns.size()) {
            List<Part> modelParts = new ArrayList<>();
            while (next < turns.size() && turns.get(next).role() == Turn.Role.ASSISTANT) {
                modelParts.addAll(turns.get(next++).parts());
            }
            int from = next;
            while (next < turns.size() && turns.get(next).role() != Turn.Role.ASSISTANT) {
                next++;
            }
            normalizer.addExchange(modelParts, turns.subList(from, next));
        }
        return normalizer.normalized;
    }

    /**
     * Normalizes the turns before the model's last turn. That turn keeps its tool-call ids, because results may still
     * refer to them.
     */
    static List<Turn> normalizeBeforeLastModelTurn(List<Turn> turns, TargetProfile profile) {
        List<Turn> joined = mergeAdjacent(turns, profile);
        int last = Math.max(0, joined.stream().map(Turn::role).toList().lastIndexOf(Turn.Role.ASSISTANT));
        return mergeAdjacent(
                Stream.concat(
                                normalize(joined.subList(0, last), profile).stream(),
                                joined.stream().skip(last))
                        .toList(),
                profile);
    }

    /** Merges adjacent turns of one role and removes blank text, without any other change. */
    static List<Turn> mergeAdjacent(List<Turn> turns, TargetProfile profile) {
        TurnNormalizer normalizer = new TurnNormalizer(profile);
        turns.forEach(turn -> normalizer.add(turn.role(), turn.parts()));
        return normalizer.normalized;
    }

    /** Adds one model turn, and all the turns that came before the model's next one. */
    private void addExchange(List<Part> modelParts, List<Turn> answers) {
        Map<String, Deque<Part.ToolResult>> unpairedResults = new HashMap<>();
        answers.forEach(turn -> turn.partsOfType(Part.ToolResult.class)
                .forEach(result -> unpairedResults
                        .computeIfAbsent(result.callId(), id -> new ArrayDeque<>(1))
                        .add(result)));
        Map<String, Integer> callsLeft = new HashMap<>();
        Part.ofType(modelParts, Part.ToolCall.class).forEach(call -> callsLeft.merge(call.id(), 1, Integer::sum));
        Set<Part> paired = Collections.newSetFromMap(new IdentityHashMap<>(2));
        List<Part> assistantParts = new ArrayList<>();
        List<Part> results = new ArrayList<>();
        for (Part part : modelParts) {
            if (part instanceof Part.ToolCall call) {
                String id = uniqueId(call.id());
                Deque<Part.ToolResult> given = unpairedResults.getOrDefault(call.id(), new ArrayDeque<>(0));
                // Codex may give one call several outputs.
                boolean takesAll = callsLeft.merge(call.id(), -1, Integer::sum) == 0;
                List<Part.ToolResult> callResults = new ArrayList<>(1);
                while (!given.isEmpty() && (takesAll || callResults.isEmpty())) {
                    callResults.add(given.remove());
                }
                paired.addAll(callResults);
                assistantParts.add(
                        new Part.ToolCall(id, call.name(), call.arguments().isBlank() ? "{}" : call.arguments()));
                results.add(joinResults(id, callResults));
            } else if (!(part instanceof Part.Reasoning reasoning) || profile.acceptsReasoning(reasoning)) {
                assistantParts.add(part);
            }
        }
        if (assistantParts.stream().anyMatch(part -> !(part instanceof Part.Reasoning) && !part.isBlankText())) {
            add(Turn.Role.ASSISTANT, assistantParts);
        }
        add(Turn.Role.USER, results);
        for (Turn turn : answers) {
            add(turn.role(), asInput(turn.parts(), paired));
        }
    }

    private static Part.ToolResult joinResults(String id, List<Part.ToolResult> results) {
        if (results.isEmpty()) {
            return new Part.ToolResult(id, List.of(new Part.Text("This call was given no result.")), true);
        }
        List<Part> content = new ArrayList<>(1);
        boolean error = false;
        for (Part.ToolResult result : results) {
            content.addAll(result.content());
            error |= result.error();
        }
        return new Part.ToolResult(id, content, error);
    }

    /** A tool result without a matching call becomes plain input, because the model should still read it. */
    private static List<Part> asInput(List<Part> parts, Set<Part> paired) {
        List<Part> input = new ArrayList<>();
        for (Part part : parts) {
            if (paired.contains(part) || part instanceof Part.Reasoning) {
                continue;
            }
            if (part instanceof Part.ToolResult result) {
                input.add(new Part.Text("The result of an earlier tool call:"));
                input.addAll(result.content());
            } else {
                input.add(part);
            }
        }
        return input;
    }

    private String uniqueId(String given) {
        String id = ToolCallIds.normalize(given);
        return usedIds.add(id) ? id : uniqueId(given + "#" + usedIds.size());
    }

    private void add(Turn.Role role, List<Part> parts) {
        List<Part> nonBlank = new ArrayList<>(parts);
        nonBlank.removeIf(Part::isBlankText);
        if (nonBlank.isEmpty()) {
            return;
        }
        if (role == Turn.Role.SYSTEM && nonBlank.stream().anyMatch(Part.Media.class::isInstance)) {
            add(Turn.Role.USER, nonBlank);
        } else if (role == Turn.Role.SYSTEM
                && !profile.capabilities().systemTurns()
                && !normalized.stream().allMatch(turn -> turn.role() == Turn.Role.SYSTEM)) {
            // The text is not moved into the system prompt, because that would change the cached beginning of the
            // conversation.
            add(Turn.Role.USER, List.of(new Part.Text(TargetProfile.wrapInSystemTags(Part.textOf(nonBlank)))));
        } else if (!normalized.isEmpty()
                && normalized.get(normalized.size() - 1).role() == role) {
            normalized.get(normalized.size() - 1).parts().addAll(nonBlank);
        } else {
            normalized.add(new Turn(role, nonBlank));
        }
    }
}
