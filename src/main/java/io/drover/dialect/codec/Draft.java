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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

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
        for (Part part : parts) {
            if (part instanceof Part.Call && role != Turn.Role.ASSISTANT) {
                throw Failure.BAD_REQUEST.because("A tool call must be in the model's own turn.");
            }
            if (part instanceof Part.Result && role == Turn.Role.ASSISTANT) {
                throw Failure.BAD_REQUEST.because("A tool result cannot be in the model's own turn.");
            }
        }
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

    /** In any letter case and without padding, or a caller's own tool would be taken for a hosted one and dropped. */
    public static String toolType(String given) {
        return given.strip().toLowerCase(Locale.ROOT);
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
        Set<String> allowed = new HashSet<>(names);
        List<Tool.Name> named = tools.keySet().stream()
                .filter(name -> allowed.contains(name.local()))
                .toList();
        if (mode == Tool.Mode.REQUIRED && (names.isEmpty() ? tools.isEmpty() : named.isEmpty())) {
            throw Failure.INEXPRESSIBLE.because(field + " forces a tool that it does not have"
                    + (names.isEmpty() ? "" : ", " + StringUtils.truncate(names.get(0))));
        }
        boolean one = mode == Tool.Mode.REQUIRED && named.size() == 1;
        if (!one && !names.isEmpty()) {
            tools.keySet().removeIf(name -> !allowed.contains(name.local()));
        }
        choice = new Tool.Choice(mode, one ? named.get(0) : null, field);
    }

    /** Of two names for one knob, the first in the alphabet holds: {@code max_completion_tokens}. */
    public void knobs(Fields from, Map<String, Knob> names) {
        new TreeMap<>(names).forEach((name, knob) -> {
            if (from.has(name)) {
                JsonNode value = checked(from, name, knob);
                if (!(value.isArray() && value.isEmpty())) {
                    knobs.putIfAbsent(knob, new Knob.Setting(from.pathOf(name), value));
                }
            }
        });
    }

    private static JsonNode checked(Fields from, String name, Knob knob) {
        return switch (knob) {
            case MAX_OUTPUT, TOP_K -> IntNode.valueOf(from.count(name, 0));
            case STOP -> Trees.strings(from.texts(name));
            case PARALLEL_CALLS -> BooleanNode.valueOf(from.flag(name));
            case CACHE_KEY, VERBOSITY -> StringNode.valueOf(from.text(name));
            case TEMPERATURE, TOP_P, SEED, PRESENCE_PENALTY, FREQUENCY_PENALTY -> {
                if (Double.isNaN(Trees.number(from.peek(name)))) {
                    throw from.malformed(name, "must be a number");
                }
                yield from.take(name);
            }
        };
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
