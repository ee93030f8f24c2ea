package io.drover.dialect.chat;

import io.drover.common.ChatHabit;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the JSON that the Chat and Responses dialects share, apart from one level of nesting. */
public final class OpenAiCommonJson {
    private OpenAiCommonJson() {}

    public static Turn.Role readRole(RequestFieldReader message) {
        return switch (message.requiredText("role")) {
            case "system", "developer" -> Turn.Role.SYSTEM;
            case "user" -> Turn.Role.USER;
            case "assistant" -> Turn.Role.ASSISTANT;
            default -> throw message.inexpressible("role");
        };
    }

    public static void readToolChoice(RequestFieldReader request, String field, ConversationBuilder into) {
        if (request.isText(field)) {
            into.setToolChoice(readMode(request, field), List.of(), field);
        } else if (request.has(field)) {
            RequestFieldReader choice = request.object(field);
            RequestFieldReader allowed = choice.has("allowed_tools") ? choice.object("allowed_tools") : choice;
            if (choice.text("type").equals("allowed_tools")) {
                into.setToolChoice(
                        readMode(allowed, "mode"),
                        allowed.list("tools").stream()
                                .map(OpenAiCommonJson::readToolName)
                                .toList(),
                        field);
            } else {
                into.setToolChoice(Tool.Mode.REQUIRED, List.of(readToolName(choice)), field);
            }
        }
    }

    /**
     * Reads the output format.
     *
     * @param details the object that holds the schema: {@code format} itself in Responses, and its child in Chat
     */
    public static void readFormat(RequestFieldReader format, RequestFieldReader details, ConversationBuilder into) {
        switch (format.text("type")) {
            case "", "text" -> {}
            case "json_object" -> into.setFormat(new OutputFormat("", null, false));
            case "json_schema" ->
                into.setFormat(
                        new OutputFormat(details.text("name"), details.schema("schema"), details.flag("strict")));
            default -> throw format.inexpressible("type");
        }
    }

    public static ObjectNode writeSchemaFormat(
            ObjectNode into, OutputFormat format, ObjectNode schema, TargetProfile profile) {
        boolean strict = format.strict() && JsonSchemaConverter.isStrictForOpenAi(schema);
        if (format.strict() && !strict) {
            profile.dropped().add("format.strict");
        }
        return into.put("name", format.name().isEmpty() ? "output" : format.name())
                .put("strict", strict)
                .set("schema", adaptSchema(schema, profile));
    }

    public static ObjectNode writeFunction(
            ObjectNode into, Tool tool, ToolNameMapper toolNames, TargetProfile profile) {
        into.put("name", toolNames.providerName(tool.name()));
        JsonTrees.putUnlessEmpty(into, "description", tool.description());
        return into.set("parameters", adaptSchema(JsonSchemaConverter.withoutRootCombinators(tool.schema()), profile));
    }

    private static ObjectNode adaptSchema(ObjectNode schema, TargetProfile profile) {
        return profile.has(ChatHabit.OPENAI_VALIDATION) ? JsonSchemaConverter.forOpenAi(schema) : schema;
    }

    /** Returns the text of a tool result. An error gets a prefix, because neither dialect has a flag for it. */
    public static String textOf(Part.ToolResult result) {
        String text = Part.textOf(result.content());
        return result.error() ? "Error: " + text : text;
    }

    public static boolean forcesTool(JsonNode request) {
        JsonNode choice = request.path("tool_choice");
        return choice.isObject()
                ? !Json.text(choice, "type").equals("allowed_tools")
                : Json.text(request, "tool_choice").equals("required");
    }

    /** Sets or removes the effort of a request that stays in its dialect, and returns whether the model will reason. */
    public static boolean adaptEffort(
            ObjectNode holder, String name, String field, boolean forcesTool, TargetProfile profile) {
        ReasoningOptions requested = ReasoningEffort.fromLabel(Json.text(holder, name))
                .map(effort -> new ReasoningOptions(effort, null, false, field))
                .orElse(null);
        if (profile.capabilities().guessed()
                && (!forcesTool || profile.capabilities().forcedTools() == ModelCapabilities.Support.ALWAYS)) {
            return profile.willReason(requested);
        }
        ReasoningOptions reasoning = profile.adaptReasoning(requested, forcesTool);
        if (reasoning != null && reasoning.effort() != null) {
            holder.put(name, reasoning.effort().label());
        } else if (requested != null) {
            holder.remove(name);
        }
        return profile.willReason(reasoning);
    }

    public static String modeLabel(Tool.Choice choice) {
        return choice.mode().name().toLowerCase(Locale.ROOT);
    }

    private static String readToolName(RequestFieldReader tool) {
        String type = tool.has("type") ? ConversationBuilder.normalizeToolType(tool.text("type")) : "function";
        return tool.has(type) ? tool.object(type).requiredText("name") : tool.has("name") ? tool.text("name") : type;
    }

    private static Tool.Mode readMode(RequestFieldReader holder, String name) {
        return switch (holder.text(name)) {
            case "auto" -> Tool.Mode.AUTO;
            case "none" -> Tool.Mode.NONE;
            // Mistral calls this mode "any".
            case "required", "any" -> Tool.Mode.REQUIRED;
            default -> throw holder.malformed(name, "must be auto, none or required");
        };
    }
}
