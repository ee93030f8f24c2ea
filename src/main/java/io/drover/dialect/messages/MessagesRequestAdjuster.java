package io.drover.dialect.messages;

import static java.util.Objects.requireNonNull;

import io.drover.common.ModelCapabilities;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.Json;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.TargetProfile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic's rules on thinking and system turns, applied to a request that is already in its dialect. */
final class MessagesRequestAdjuster {
    private static final int SMALLEST_BUDGET = 1024;

    private MessagesRequestAdjuster() {}

    static void stripState(ObjectNode request, TargetProfile profile) {
        if (!(request.path("messages") instanceof ArrayNode messages)) {
            return;
        }
        boolean stripped = profile.withoutState();
        int turns = messages.size();
        for (int i = messages.size() - 1; i >= 0; i--) {
            if (messages.get(i).path("content") instanceof ArrayNode blocks) {
                int before = blocks.size();
                blocks.removeIf(block -> isThought(block) && profile.isForeign(Json.text(block, "signature")));
                stripped |= blocks.size() < before;
                if (before > 0 && blocks.isEmpty()) {
                    messages.remove(i);
                }
            }
        }
        if (messages.size() < turns) {
            foldSystemTurns(messages, true, profile);
        }
        if (stripped
                && Json.text(request.path("thinking"), "type").equals("enabled")
                && barsBudgetedThinking(messages)) {
            profile.drop(request, "thinking");
            dropThinkingEdits(request);
        }
    }

    static void refit(ObjectNode request, @Nullable ReasoningOptions asked, TargetProfile profile) {
        if (!(request.path("messages") instanceof ArrayNode messages)) {
            return;
        }
        foldSystemTurns(messages, profile.accepts().systemTurns(), profile);
        profile.checkPrefill(roleAt(messages, messages.size() - 1).equals("assistant"));
        profile.refitKnobs(request, Map.of("max_tokens", TuningParameter.MAX_OUTPUT), false);
        // Few models have a fast mode, and the others refuse the field.
        profile.drop(request, "speed");
        boolean forces = Json.text(request.path("tool_choice"), "type").matches("any|tool");
        boolean thinks = profile.thinks(asked);
        if (!takesThinkingAsItIs(request, asked, forces, profile)) {
            request.remove("thinking");
            boolean hadEffort =
                    request.path("output_config") instanceof ObjectNode config && config.remove("effort") != null;
            // Effort alone does not turn thinking on at Anthropic.
            boolean effortAlone = asked != null
                    && !asked.field().equals("thinking")
                    && profile.accepts().usesThinkingBudget(asked);
            thinks = think(request, effortAlone ? null : asked, forces, profile);
            boolean becameBudget = thinks && asked != null && asked.budget() == null;
            if (hadEffort && !becameBudget && !request.path("output_config").has("effort")) {
                profile.dropped().add("output_config.effort");
            }
            if (request.path("output_config").isEmpty()) {
                request.remove("output_config");
            }
        }
        if (!thinks) {
            dropThinkingEdits(request);
        }
        if (forces && !profile.mayForce("tool_choice", thinks)) {
            request.set("tool_choice", JsonTrees.typed("auto"));
        }
        profile.refitKnobs(request, MessagesCodec.KNOBS, thinks);
        if (request.hasNonNull("temperature") && !profile.accepts().guessed()) {
            profile.drop(request, "top_p");
        }
    }

    private static boolean takesThinkingAsItIs(
            ObjectNode request, @Nullable ReasoningOptions asked, boolean forces, TargetProfile profile) {
        String type = Json.text(request.path("thinking"), "type");
        boolean byLevel = profile.accepts().thinking() == ModelCapabilities.Thinking.EFFORT
                || profile.accepts().thinking() == ModelCapabilities.Thinking.EITHER;
        boolean modeFits = switch (type) {
            case "", "adaptive" -> byLevel;
            case "disabled" -> true;
            case "enabled" ->
                profile.accepts().usesThinkingBudget(requireNonNull(asked))
                        && asked.budgetOrDefault() < request.path("max_tokens").asLong(Integer.MAX_VALUE)
                        && !barsBudgetedThinking(request.path("messages"));
            default -> profile.accepts().guessed();
        };
        return modeFits
                && (byLevel || !request.path("output_config").has("effort"))
                && Objects.equals(profile.reasoning(asked, forces), asked);
    }

    /** Sets the thinking that is nearest to what was asked, and says whether the model will think. */
    static boolean think(
            ObjectNode request, @Nullable ReasoningOptions asked, boolean forcesTool, TargetProfile profile) {
        ReasoningOptions reasoning = profile.reasoning(asked, forcesTool);
        if (reasoning == null) {
            return profile.thinks(null);
        }
        if (!reasoning.isOn()) {
            request.set("thinking", JsonTrees.typed("disabled"));
            return false;
        }
        if (!profile.accepts().usesThinkingBudget(reasoning)) {
            request.set(
                    "thinking",
                    JsonTrees.typed("adaptive").put("display", reasoning.shown() ? "summarized" : "omitted"));
            if (reasoning.effort() != null) {
                request.withObjectProperty("output_config")
                        .put("effort", reasoning.effort().label());
            }
            return true;
        }
        // The budget must be below the cap. One that Drover chose leaves half of the cap for the answer.
        long cap = request.path("max_tokens").asLong(Integer.MAX_VALUE);
        long budget = Math.max(
                SMALLEST_BUDGET, Math.min(reasoning.budgetOrDefault(), reasoning.budget() == null ? cap / 2 : cap - 1));
        if (budget >= cap || barsBudgetedThinking(request.path("messages"))) {
            profile.dropped().add(reasoning.field());
            return false;
        }
        request.set("thinking", JsonTrees.typed("enabled").put("budget_tokens", budget));
        return true;
    }

    /** A system turn must follow a user's, and be last or come before the model's. Any other becomes the user's aside. */
    static void foldSystemTurns(ArrayNode messages, boolean modelTakesThem, TargetProfile profile) {
        for (int i = 0; i < messages.size(); i++) {
            boolean placed = modelTakesThem
                    && roleAt(messages, i - 1).equals("user")
                    && roleAt(messages, i + 1).matches("|assistant");
            if (roleAt(messages, i).equals("system") && !placed) {
                JsonNode content = messages.get(i).path("content");
                messages.get(i).propertyNames().stream()
                        .filter(name -> !name.matches("role|content"))
                        .forEach(name -> profile.dropped().add("messages." + name));
                ObjectNode folded = Json.object().put("role", "user");
                ArrayNode blocks = folded.putArray("content");
                for (ObjectNode block : content.isString()
                        ? List.of(JsonTrees.typed("text").set("text", content))
                        : JsonTrees.objects(content)) {
                    if (block.has("text")) {
                        blocks.add(block.put("text", TargetProfile.asAside(Json.text(block, "text"))));
                    } else {
                        profile.dropped().add("messages.content." + Json.text(block, "type"));
                    }
                }
                messages.set(i, folded);
                if (blocks.isEmpty()) {
                    messages.remove(i--);
                }
            }
        }
    }

    /** With a budget, Anthropic refuses a prefill, and a tool loop that did not begin with a thought of its own. */
    private static boolean barsBudgetedThinking(JsonNode messages) {
        for (int i = messages.size() - 1; i >= 0; i--) {
            if (roleAt(messages, i).equals("assistant")) {
                JsonNode blocks = messages.get(i).path("content");
                boolean calls = blocks.valueStream()
                        .anyMatch(block -> Json.text(block, "type").equals("tool_use"));
                return i == messages.size() - 1 || (calls && !isThought(blocks.path(0)));
            }
        }
        return false;
    }

    /** Anthropic refuses to clear thinking in a request that has none. */
    private static void dropThinkingEdits(ObjectNode request) {
        if (request.at("/context_management/edits") instanceof ArrayNode edits && !edits.isEmpty()) {
            edits.removeIf(edit -> Json.text(edit, "type").startsWith("clear_thinking"));
            if (edits.isEmpty()) {
                request.remove("context_management");
            }
        }
    }

    private static boolean isThought(JsonNode block) {
        return Json.text(block, "type").endsWith("thinking");
    }

    private static String roleAt(JsonNode messages, int index) {
        return Json.text(messages.path(index), "role");
    }
}
