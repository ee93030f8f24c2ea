package io.drover.dialect.messages;

import static java.util.Objects.requireNonNull;

import io.drover.common.ModelCapabilities;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.ClaudeThinkingWriter;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies Anthropic's rules on thinking and system turns to a request that is already in the Messages dialect. */
final class MessagesRequestAdjuster {
    private MessagesRequestAdjuster() {}

    static void stripReasoningState(ObjectNode request, TargetProfile profile) {
        if (!(request.path("messages") instanceof ArrayNode messages)) {
            return;
        }
        boolean stripped = profile.reasoningStateRejected();
        int turns = messages.size();
        for (int i = messages.size() - 1; i >= 0; i--) {
            if (messages.get(i).path("content") instanceof ArrayNode blocks) {
                int before = blocks.size();
                blocks.removeIf(
                        block -> isThinkingBlock(block) && profile.mustStripSignature(Json.text(block, "signature")));
                stripped |= blocks.size() < before;
                if (roleAt(messages, i).equals("assistant")) {
                    ForeignTextRemover.removeFrom(blocks);
                }
                if (before > 0 && blocks.isEmpty()) {
                    messages.remove(i);
                }
            }
        }
        if (messages.size() < turns) {
            convertMisplacedSystemTurns(messages, true, profile);
        }
        if (stripped
                && Json.text(request.path("thinking"), "type").equals("enabled")
                && forbidsBudgetedThinking(messages)) {
            profile.drop(request, "thinking");
            dropThinkingEdits(request);
        }
    }

    static void adaptToModel(ObjectNode request, @Nullable ReasoningOptions requested, TargetProfile profile) {
        if (!(request.path("messages") instanceof ArrayNode messages)) {
            return;
        }
        convertMisplacedSystemTurns(messages, profile.capabilities().systemTurns(), profile);
        profile.checkPrefill(roleAt(messages, messages.size() - 1).equals("assistant"));
        profile.adaptParameters(request, Map.of("max_tokens", TuningParameter.MAX_OUTPUT), false);
        // Few models have a fast mode, and the others reject the field.
        profile.drop(request, "speed");
        boolean forcesTool = Json.text(request.path("tool_choice"), "type").matches("any|tool");
        boolean thinks = profile.willReason(requested);
        if (!acceptsThinkingUnchanged(request, requested, forcesTool, profile)) {
            request.remove("thinking");
            boolean hadEffort =
                    request.path("output_config") instanceof ObjectNode config && config.remove("effort") != null;
            // At Anthropic, an effort alone does not turn thinking on.
            boolean effortAlone = requested != null
                    && !requested.field().equals("thinking")
                    && profile.capabilities().usesThinkingBudget(requested);
            thinks = writeThinking(request, effortAlone ? null : requested, forcesTool, profile);
            boolean becameBudget = thinks && requested != null && requested.budgetTokens() == null;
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
        if (forcesTool && !profile.allowForcedTool("tool_choice", thinks)) {
            request.set("tool_choice", JsonTrees.objectOfType("auto"));
        }
        profile.adaptParameters(request, MessagesCodec.TUNING_PARAMETERS, thinks);
        if (request.hasNonNull("temperature") && !profile.capabilities().guessed()) {
            profile.drop(request, "top_p");
        }
    }

    private static boolean acceptsThinkingUnchanged(
            ObjectNode request, @Nullable ReasoningOptions requested, boolean forcesTool, TargetProfile profile) {
        String type = Json.text(request.path("thinking"), "type");
        boolean byLevel = profile.capabilities().thinking() == ModelCapabilities.Thinking.EFFORT
                || profile.capabilities().thinking() == ModelCapabilities.Thinking.EITHER;
        boolean modeIsSupported = switch (type) {
            case "", "adaptive" -> byLevel;
            case "disabled" -> true;
            case "enabled" ->
                profile.capabilities().usesThinkingBudget(requireNonNull(requested))
                        && requested.budgetOrDefault()
                                < request.path("max_tokens").asLong(Integer.MAX_VALUE)
                        && !forbidsBudgetedThinking(request.path("messages"));
            default -> profile.capabilities().guessed();
        };
        return modeIsSupported
                && (byLevel || !request.path("output_config").has("effort"))
                && Objects.equals(profile.adaptReasoning(requested, forcesTool), requested);
    }

    /** Writes the thinking setting that is nearest to the requested one, and returns whether the model will think. */
    static boolean writeThinking(
            ObjectNode request, @Nullable ReasoningOptions requested, boolean forcesTool, TargetProfile profile) {
        long cap = request.path("max_tokens").asLong(Integer.MAX_VALUE);
        return new ClaudeThinkingWriter(profile, cap, forbidsBudgetedThinking(request.path("messages")))
                .write(request, requested, forcesTool);
    }

    /**
     * A system turn must follow a user turn, and must be last or precede an assistant turn. Any other system turn
     * becomes a user turn.
     */
    static void convertMisplacedSystemTurns(
            ArrayNode messages, boolean modelAcceptsSystemTurns, TargetProfile profile) {
        for (int i = 0; i < messages.size(); i++) {
            boolean isAllowedHere = modelAcceptsSystemTurns
                    && roleAt(messages, i - 1).equals("user")
                    && roleAt(messages, i + 1).matches("|assistant");
            if (roleAt(messages, i).equals("system") && !isAllowedHere) {
                JsonNode content = messages.get(i).path("content");
                messages.get(i).propertyNames().stream()
                        .filter(name -> !name.matches("role|content"))
                        .forEach(name -> profile.dropped().add("messages." + name));
                ObjectNode userTurn = Json.object().put("role", "user");
                ArrayNode blocks = userTurn.putArray("content");
                for (ObjectNode block : content.isString()
                        ? List.of(JsonTrees.objectOfType("text").set("text", content))
                        : JsonTrees.objectsIn(content)) {
                    if (block.has("text")) {
                        blocks.add(block.put("text", TargetProfile.wrapInSystemTags(Json.text(block, "text"))));
                    } else {
                        profile.dropped().add("messages.content." + Json.text(block, "type"));
                    }
                }
                messages.set(i, userTurn);
                if (blocks.isEmpty()) {
                    messages.remove(i--);
                }
            }
        }
    }

    /**
     * With a thinking budget, Anthropic rejects a prefill, and also a tool loop that did not begin with its own
     * thinking block.
     */
    private static boolean forbidsBudgetedThinking(JsonNode messages) {
        for (int i = messages.size() - 1; i >= 0; i--) {
            if (roleAt(messages, i).equals("assistant")) {
                JsonNode blocks = messages.get(i).path("content");
                boolean hasToolCalls = blocks.valueStream()
                        .anyMatch(block -> Json.text(block, "type").equals("tool_use"));
                return i == messages.size() - 1 || (hasToolCalls && !isThinkingBlock(blocks.path(0)));
            }
        }
        return false;
    }

    /** Anthropic rejects an edit that clears thinking in a request without thinking. */
    private static void dropThinkingEdits(ObjectNode request) {
        if (request.at("/context_management/edits") instanceof ArrayNode edits && !edits.isEmpty()) {
            edits.removeIf(edit -> Json.text(edit, "type").startsWith("clear_thinking"));
            if (edits.isEmpty()) {
                request.remove("context_management");
            }
        }
    }

    private static boolean isThinkingBlock(JsonNode block) {
        return Json.text(block, "type").endsWith("thinking");
    }

    private static String roleAt(JsonNode messages, int index) {
        return Json.text(messages.path(index), "role");
    }
}
