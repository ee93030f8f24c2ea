package io.drover.dialect.chat;

import io.drover.conversation.Accepts;
import io.drover.conversation.Effort;
import io.drover.conversation.Flavor;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Reasoning;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Draft;
import io.drover.dialect.codec.Fields;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.Schemas;
import io.drover.dialect.codec.ToolNames;
import io.drover.dialect.codec.Trees;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Chat and Responses write alike, but for one level of nesting. */
public final class OpenAiShapes {
    private OpenAiShapes() {}

    public static Turn.Role role(Fields message) {
        return switch (message.required("role")) {
            case "system", "developer" -> Turn.Role.SYSTEM;
            case "user" -> Turn.Role.USER;
            case "assistant" -> Turn.Role.ASSISTANT;
            default -> throw message.inexpressible("role");
        };
    }

    public static void readChoice(Fields request, String field, Draft into) {
        if (request.isText(field)) {
            into.choose(mode(request, field), List.of(), field);
        } else if (request.has(field)) {
            Fields choice = request.object(field);
            Fields allowed = choice.has("allowed_tools") ? choice.object("allowed_tools") : choice;
            if (choice.text("type").equals("allowed_tools")) {
                into.choose(
                        mode(allowed, "mode"),
                        allowed.list("tools").stream().map(OpenAiShapes::nameIn).toList(),
                        field);
            } else {
                into.choose(Tool.Mode.REQUIRED, List.of(nameIn(choice)), field);
            }
        }
    }

    /** @param details where the schema is: in {@code format} itself for Responses, one level down for Chat */
    public static void readFormat(Fields format, Fields details, Draft into) {
        switch (format.text("type")) {
            case "", "text" -> {}
            case "json_object" -> into.format(new OutputFormat("", null, false));
            case "json_schema" ->
                into.format(new OutputFormat(details.text("name"), details.schema("schema"), details.flag("strict")));
            default -> throw format.inexpressible("type");
        }
    }

    public static ObjectNode schemaFormat(ObjectNode into, OutputFormat format, ObjectNode schema, Fit fit) {
        boolean strict = format.strict() && Schemas.isStrictForOpenAi(schema);
        if (format.strict() && !strict) {
            fit.dropped().add("format.strict");
        }
        return into.put("name", format.name().isEmpty() ? "output" : format.name())
                .put("strict", strict)
                .set("schema", fitted(schema, fit));
    }

    public static ObjectNode function(ObjectNode into, Tool tool, ToolNames names, Fit fit) {
        into.put("name", names.wireName(tool.name()));
        Trees.putUnlessEmpty(into, "description", tool.description());
        return into.set("parameters", fitted(Schemas.withPlainRoot(tool.schema()), fit));
    }

    private static ObjectNode fitted(ObjectNode schema, Fit fit) {
        return fit.flavor() == Flavor.OPENAI ? Schemas.forOpenAi(schema) : schema;
    }

    /** Neither has a flag for a result that is an error. */
    public static String textOf(Part.Result result) {
        String text = Part.textOf(result.content());
        return result.error() ? "Error: " + text : text;
    }

    public static boolean forcesTool(JsonNode request) {
        JsonNode choice = request.path("tool_choice");
        return choice.isObject()
                ? !Json.text(choice, "type").equals("allowed_tools")
                : Json.text(request, "tool_choice").equals("required");
    }

    /** Sets or removes the effort of a request that stays in its dialect, and says whether the model will think. */
    public static boolean refitEffort(ObjectNode holder, String name, String field, boolean forcesTool, Fit fit) {
        Reasoning asked = Effort.named(Json.text(holder, name))
                .map(effort -> new Reasoning(effort, null, false, field))
                .orElse(null);
        if (fit.accepts().guessed() && (!forcesTool || fit.accepts().forcedTools() == Accepts.When.ALWAYS)) {
            return fit.thinks(asked);
        }
        Reasoning reasoning = fit.reasoning(asked, forcesTool);
        if (reasoning != null && reasoning.effort() != null) {
            holder.put(name, reasoning.effort().label());
        } else if (asked != null) {
            holder.remove(name);
        }
        return fit.thinks(reasoning);
    }

    public static String modeLabel(Tool.Choice choice) {
        return choice.mode().name().toLowerCase(Locale.ROOT);
    }

    private static String nameIn(Fields tool) {
        String type = Draft.toolType(tool.text("type"));
        return tool.has(type) ? tool.object(type).required("name") : tool.has("name") ? tool.text("name") : type;
    }

    private static Tool.Mode mode(Fields holder, String name) {
        return switch (holder.text(name)) {
            case "auto" -> Tool.Mode.AUTO;
            case "none" -> Tool.Mode.NONE;
            case "required" -> Tool.Mode.REQUIRED;
            default -> throw holder.malformed(name, "must be auto, none or required");
        };
    }
}
