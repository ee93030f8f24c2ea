package io.drover.dialect.chat;

import io.drover.common.BodyForm;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites the mixtures of Chat and Responses that Cursor sends to the Chat route, so that one of the two readers takes them. */
final class CursorForms {

    private static final Set<String> CLIENT_TOOL_TYPES = Set.of("function", "custom");

    private CursorForms() {}

    /** Rewrites the request in place if it is such a mixture, and returns the form that it had. */
    static BodyForm toStandard(ObjectNode request) {
        List<ObjectNode> tools = JsonTrees.objectsIn(request.path("tools"));
        BodyForm form = BodyForm.onChatRoute(
                !request.path("messages").isEmpty(),
                request.hasNonNull("input"),
                tools.stream().anyMatch(CursorForms::isFlat));
        if (form == BodyForm.FLAT_TOOLS) {
            tools.stream().filter(CursorForms::isFlat).forEach(CursorForms::nest);
            restoreCustomCalls(request.path("messages"), customToolNames(tools, "/custom/name"));
        } else if (form == BodyForm.RESPONSES) {
            tools.forEach(CursorForms::flatten);
            restoreCustomItems(request.path("input"), customToolNames(tools, "/name"));
            renameChatSettings(request);
        }
        return form;
    }

    private static boolean isFlat(JsonNode tool) {
        String type = Json.text(tool, "type");
        return CLIENT_TOOL_TYPES.contains(type) && tool.has("name") && !tool.has("function") && !tool.has("custom");
    }

    private static void nest(ObjectNode tool) {
        String type = Json.text(tool, "type");
        ObjectNode declaration = Json.object().setAll(tool);
        declaration.remove("type");
        tool.retain("type").set(type, declaration);
    }

    private static void flatten(ObjectNode tool) {
        String type = Json.text(tool, "type");
        if (CLIENT_TOOL_TYPES.contains(type) && tool.path(type) instanceof ObjectNode declaration) {
            tool.remove(type);
            tool.setAll(declaration);
        }
    }

    private static Set<String> customToolNames(List<ObjectNode> tools, String namePointer) {
        return tools.stream()
                .filter(tool -> Json.text(tool, "type").equals("custom"))
                .map(tool -> tool.at(namePointer).asString(""))
                .collect(Collectors.toSet());
    }

    /** Cursor sends a custom tool's call back as a function's, with the plain text for its arguments. */
    private static void restoreCustomCalls(JsonNode messages, Set<String> customTools) {
        for (JsonNode message : messages) {
            for (ObjectNode call : JsonTrees.objectsIn(message.path("tool_calls"))) {
                if (call.path("function") instanceof ObjectNode function
                        && customTools.contains(Json.text(function, "name"))) {
                    JsonTrees.rename(function, "arguments", "input");
                    call.remove("function");
                    call.put("type", "custom").set("custom", function);
                }
            }
        }
    }

    private static void restoreCustomItems(JsonNode input, Set<String> customTools) {
        for (ObjectNode item : JsonTrees.objectsIn(input)) {
            if (Json.text(item, "type").equals("function_call") && customTools.contains(Json.text(item, "name"))) {
                JsonTrees.rename(item.put("type", "custom_tool_call"), "arguments", "input");
            }
        }
    }

    /** Chat's names win, because a model's defaults may have been written under the names of Responses. */
    private static void renameChatSettings(ObjectNode request) {
        for (String cap : List.of("max_tokens", "max_completion_tokens")) {
            if (request.hasNonNull(cap)) {
                request.set("max_output_tokens", request.remove(cap));
            }
        }
        if (request.hasNonNull("reasoning_effort")) {
            ObjectNode reasoning =
                    request.path("reasoning") instanceof ObjectNode given ? given : request.putObject("reasoning");
            reasoning.set("effort", request.remove("reasoning_effort"));
        }
    }
}
