package io.drover.dialect.codec;

import io.drover.conversation.Conversation;
import io.drover.conversation.Failure;
import io.drover.conversation.Knob;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Reasoning;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A {@link Conversation} while a codec is reading it. */
public final class Draft {
    private final Dropped dropped;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<Tool.Name, Tool> tools = new LinkedHashMap<>();
    private final Map<Knob, Knob.Setting> knobs = new EnumMap<>(Knob.class);
    private Tool.@Nullable Choice choice;
    private @Nullable OutputFormat format;
    private @Nullable Reasoning reasoning;

    public Draft(Dropped dropped) {
        this.dropped = dropped;
    }

    public void turn(Turn.Role role, List<Part> parts) {
        turns.add(new Turn(role, parts));
    }

    public void function(Tool.Name name, String description, @Nullable ObjectNode schema, boolean strict) {
        tool(new Tool(name, description, Schemas.asParameters(schema), strict, Tool.Kind.FUNCTION));
    }

    /** A model cannot be held to the grammar, so it is shown it. */
    public void freeText(Tool.Name name, String description, Fields format) {
        format.ignore("type");
        Fields grammar = format.has("grammar") ? format.object("grammar") : format;
        String rule = grammar.has("definition")
                ? "The tool's whole input, as plain text in this %s grammar:\n%s"
                        .formatted(grammar.text("syntax"), grammar.text("definition"))
                : "The tool's whole input, as plain text.";
        ObjectNode schema = Trees.typed("object");
        schema.putObject("properties")
                .set(Tool.FREE_TEXT_PARAMETER, Trees.typed("string").put("description", rule));
        schema.putArray("required").add(Tool.FREE_TEXT_PARAMETER);
        tool(new Tool(name, description, schema, false, Tool.Kind.FREE_TEXT));
    }

    public static String freeTextArguments(String input) {
        return Json.object().put(Tool.FREE_TEXT_PARAMETER, input).toString();
    }

    public void tool(Tool tool) {
        tools.putIfAbsent(tool.name(), tool);
    }

    /** One that the provider itself runs, and so no other can. */
    public void hostedTool(Fields tool, String type) {
        tool.takeAll();
        dropped.add("tools." + type);
    }

    /** @param names the tools that may be called; empty for all */
    public void choose(Tool.Mode mode, List<String> names, String field) {
        List<Tool.Name> named = tools.keySet().stream()
                .filter(name -> names.contains(name.local()))
                .toList();
        if (mode == Tool.Mode.REQUIRED && (names.isEmpty() ? tools.isEmpty() : named.isEmpty())) {
            throw Failure.INEXPRESSIBLE.because(field + " forces a tool that it does not have");
        }
        boolean one = mode == Tool.Mode.REQUIRED && named.size() == 1;
        if (!one && !names.isEmpty()) {
            tools.keySet().retainAll(named);
        }
        choice = new Tool.Choice(mode, one ? named.get(0) : null, field);
    }

    public void knobs(Fields from, Map<String, Knob> names) {
        names.forEach((name, knob) -> {
            JsonNode value = from.take(name);
            if (knob == Knob.STOP && value.isString()) {
                value = Json.MAPPER.createArrayNode().add(value);
            }
            if (!value.isMissingNode() && !(value.isArray() && value.isEmpty())) {
                knob(knob, from.pathOf(name), value);
            }
        });
    }

    public void knob(Knob knob, String field, JsonNode value) {
        knobs.put(knob, new Knob.Setting(field, value));
    }

    public void format(OutputFormat format) {
        this.format = format;
    }

    public void reasoning(@Nullable Reasoning reasoning) {
        this.reasoning = reasoning;
    }

    public Conversation build() {
        return new Conversation(turns, List.copyOf(tools.values()), choice, format, reasoning, knobs);
    }
}
