package io.drover.dialect.codec;

import io.drover.conversation.Part;
import io.drover.conversation.Turn;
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
 * Puts turns in the one order that every provider takes: neighbours of a role merged, each call with a unique id and
 * its result in the very next turn, and no reasoning but the target's own. A longer history never changes its beginning.
 */
final class TurnNormalizer {
    private final TargetProfile profile;
    private final List<Turn> out = new ArrayList<>();
    private final Set<String> usedIds = new HashSet<>();

    private TurnNormalizer(TargetProfile profile) {
        this.profile = profile;
    }

    static List<Turn> tidy(List<Turn> turns, TargetProfile profile) {
        TurnNormalizer history = new TurnNormalizer(profile);
        int next = 0;
        while (next < turns.size()) {
            List<Part> said = new ArrayList<>();
            while (next < turns.size() && turns.get(next).role() == Turn.Role.ASSISTANT) {
                said.addAll(turns.get(next++).parts());
            }
            int from = next;
            while (next < turns.size() && turns.get(next).role() != Turn.Role.ASSISTANT) {
                next++;
            }
            history.exchange(said, turns.subList(from, next));
        }
        return history.out;
    }

    /** Tidy up to the model's last turn, whose calls may yet be answered by the ids that they have. */
    static List<Turn> leftOpen(List<Turn> turns, TargetProfile profile) {
        List<Turn> joined = merged(turns, profile);
        int last = Math.max(0, joined.stream().map(Turn::role).toList().lastIndexOf(Turn.Role.ASSISTANT));
        return merged(
                Stream.concat(
                                tidy(joined.subList(0, last), profile).stream(),
                                joined.stream().skip(last))
                        .toList(),
                profile);
    }

    /** Only joins neighbours of a role, and leaves out blank text. */
    static List<Turn> merged(List<Turn> turns, TargetProfile profile) {
        TurnNormalizer history = new TurnNormalizer(profile);
        turns.forEach(turn -> history.add(turn.role(), turn.parts()));
        return history.out;
    }

    /** What the model said, and all that came back before it spoke again. */
    private void exchange(List<Part> said, List<Turn> answers) {
        Map<String, Deque<Part.ToolResult>> open = new HashMap<>();
        answers.forEach(turn -> turn.all(Part.ToolResult.class)
                .forEach(result -> open.computeIfAbsent(result.callId(), id -> new ArrayDeque<>(1))
                        .add(result)));
        Map<String, Integer> callsLeft = new HashMap<>();
        Part.all(said, Part.ToolCall.class).forEach(call -> callsLeft.merge(call.id(), 1, Integer::sum));
        Set<Part> paired = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Part> kept = new ArrayList<>();
        List<Part> results = new ArrayList<>();
        for (Part part : said) {
            if (part instanceof Part.ToolCall call) {
                String id = uniqueId(call.id());
                Deque<Part.ToolResult> given = open.getOrDefault(call.id(), new ArrayDeque<>(0));
                // Codex may give one call several outputs.
                boolean takesAll = callsLeft.merge(call.id(), -1, Integer::sum) == 0;
                List<Part.ToolResult> own = new ArrayList<>(1);
                while (!given.isEmpty() && (takesAll || own.isEmpty())) {
                    own.add(given.remove());
                }
                paired.addAll(own);
                kept.add(new Part.ToolCall(id, call.name(), call.arguments().isBlank() ? "{}" : call.arguments()));
                results.add(joined(id, own));
            } else if (!(part instanceof Part.Reasoning thought) || profile.takesBack(thought)) {
                kept.add(part);
            }
        }
        if (kept.stream().anyMatch(part -> !(part instanceof Part.Reasoning) && !isBlank(part))) {
            add(Turn.Role.ASSISTANT, kept);
        }
        add(Turn.Role.USER, results);
        for (Turn turn : answers) {
            add(
                    turn.role(),
                    turn.parts().stream()
                            .filter(part -> !paired.contains(part))
                            .flatMap(TurnNormalizer::asInput)
                            .toList());
        }
    }

    private static Part.ToolResult joined(String id, List<Part.ToolResult> results) {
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

    /** A result with no call is still something that the model should read. */
    private static Stream<Part> asInput(Part part) {
        return part instanceof Part.ToolResult result
                ? Stream.concat(
                        Stream.of(new Part.Text("The result of an earlier tool call:")), result.content().stream())
                : Stream.of(part).filter(other -> !(other instanceof Part.Reasoning));
    }

    private String uniqueId(String given) {
        String id = ToolCallIds.fitted(given);
        return usedIds.add(id) ? id : uniqueId(given + "#" + usedIds.size());
    }

    private void add(Turn.Role role, List<Part> parts) {
        List<Part> solid = new ArrayList<>(parts);
        solid.removeIf(TurnNormalizer::isBlank);
        if (solid.isEmpty()) {
            return;
        }
        if (role == Turn.Role.SYSTEM && solid.stream().anyMatch(Part.Media.class::isInstance)) {
            add(Turn.Role.USER, solid);
        } else if (role == Turn.Role.SYSTEM
                && !profile.accepts().systemTurns()
                && !out.stream().allMatch(turn -> turn.role() == Turn.Role.SYSTEM)) {
            // Not moved up into the system prompt, which would change the cached beginning of the conversation.
            add(Turn.Role.USER, List.of(new Part.Text(TargetProfile.asAside(Part.textOf(solid)))));
        } else if (!out.isEmpty() && out.get(out.size() - 1).role() == role) {
            out.get(out.size() - 1).parts().addAll(solid);
        } else {
            out.add(new Turn(role, solid));
        }
    }

    private static boolean isBlank(Part part) {
        return part instanceof Part.Text text && text.text().isBlank();
    }
}
