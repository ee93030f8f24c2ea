package io.drover.dialect.codec;

import io.drover.common.FailureKind;
import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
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

/** Collects the parts of a {@link Conversation} while a codec reads a request. */
public final class ConversationBuilder {
    private final DroppedFields dropped;
    private final boolean wantsCacheMarks;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<Tool.Name, Tool> tools = new LinkedHashMap<>();
    private final Map<TuningParameter, TuningParameter.Setting> tuningParameters = new EnumMap<>(TuningParameter.class);
    private Tool.@Nullable Choice toolChoice;
    private @Nullable OutputFormat format;
    private @Nullable ReasoningOptions reasoning;

    public ConversationBuilder(DroppedFields dropped, boolean wantsCacheMarks) {
        this.dropped = dropped;
        this.wantsCacheMarks = wantsCacheMarks;
    }

    /** Returns whether the target can use cache marks. A mark that is left unread is reported under its own name. */
    public boolean wantsCacheMarks() {
        return wantsCacheMarks;
    }

    public void addTurn(Turn.Role role, List<Part> parts) {
        for (Part part : parts) {
            if (part instanceof Part.ToolCall && role != Turn.Role.ASSISTANT) {
                throw FailureKind.BAD_REQUEST.because("A tool call must be in the model's own turn.");
            }
            if (part instanceof Part.ToolResult && role == Turn.Role.ASSISTANT) {
                throw FailureKind.BAD_REQUEST.because("A tool result cannot be in the model's own turn.");
            }
        }
        turns.add(new Turn(role, parts));
    }

    public void addFunctionTool(Tool.Name name, String description, @Nullable ObjectNode schema, boolean strict) {
        addTool(new Tool(name, description, JsonSchemaConverter.asParameters(schema), strict, Tool.Kind.FUNCTION));
    }

    /**
     * Adds a free-text tool as a function. The target cannot enforce the tool's grammar, so the grammar goes into the
     * description.
     */
    public void addFreeTextTool(Tool.Name name, String description, RequestFieldReader format) {
        format.ignore("type");
        RequestFieldReader grammar = format.has("grammar") ? format.object("grammar") : format;
        String rule = grammar.has("definition")
                ? "The tool's whole input, as plain text in this %s grammar:\n%s"
                        .formatted(grammar.text("syntax"), grammar.text("definition"))
                : "The tool's whole input, as plain text.";
        ObjectNode schema = JsonTrees.objectOfType("object");
        schema.putObject("properties")
                .set(Tool.FREE_TEXT_PARAMETER, JsonTrees.objectOfType("string").put("description", rule));
        schema.putArray("required").add(Tool.FREE_TEXT_PARAMETER);
        addTool(new Tool(name, description, schema, false, Tool.Kind.FREE_TEXT));
    }

    public static String freeTextArguments(String input) {
        return Json.object().put(Tool.FREE_TEXT_PARAMETER, input).toString();
    }

    /**
     * Strips a tool type and puts it in lower case. Otherwise a caller's own tool could be mistaken for a hosted tool
     * and dropped.
     */
    public static String normalizeToolType(String given) {
        return given.strip().toLowerCase(Locale.ROOT);
    }

    public void addTool(Tool tool) {
        tools.putIfAbsent(tool.name(), tool);
    }

    /** Drops and reports a hosted tool, which only its own provider can run. */
    public void dropHostedTool(RequestFieldReader tool, String type) {
        tool.takeAll();
        dropped.add("tools." + type);
    }

    /**
     * Sets the tool choice.
     *
     * @param names the tools that may be called; empty if all may
     */
    public void setToolChoice(Tool.Mode mode, List<String> names, String field) {
        Set<String> allowed = new HashSet<>(names);
        List<Tool.Name> named = tools.keySet().stream()
                .filter(name -> allowed.contains(name.local()))
                .toList();
        if (mode == Tool.Mode.REQUIRED && (names.isEmpty() ? tools.isEmpty() : named.isEmpty())) {
            throw FailureKind.INEXPRESSIBLE.because(field + " forces a tool that it does not have"
                    + (names.isEmpty() ? "" : ", " + StringUtils.truncate(names.get(0))));
        }
        boolean forcesOneTool = mode == Tool.Mode.REQUIRED && named.size() == 1;
        if (!forcesOneTool && !names.isEmpty()) {
            tools.keySet().removeIf(name -> !allowed.contains(name.local()));
        }
        toolChoice = new Tool.Choice(mode, forcesOneTool ? named.get(0) : null, field);
    }

    /**
     * Reads tuning parameters. If two names set the same parameter, the first in alphabetical order wins, so
     * {@code max_completion_tokens} overrides {@code max_tokens}.
     */
    public void readParameters(RequestFieldReader reader, Map<String, TuningParameter> names) {
        new TreeMap<>(names).forEach((name, parameter) -> {
            if (reader.has(name)) {
                JsonNode value = readValidated(reader, name, parameter);
                if (!(value.isArray() && value.isEmpty())) {
                    tuningParameters.putIfAbsent(parameter, new TuningParameter.Setting(reader.pathOf(name), value));
                }
            }
        });
    }

    private static JsonNode readValidated(RequestFieldReader reader, String name, TuningParameter parameter) {
        return switch (parameter) {
            case MAX_OUTPUT, TOP_K -> IntNode.valueOf(reader.integer(name, 0));
            case STOP -> JsonTrees.stringArray(reader.texts(name));
            case PARALLEL_CALLS -> BooleanNode.valueOf(reader.flag(name));
            case CACHE_KEY, VERBOSITY, SERVICE_TIER -> StringNode.valueOf(reader.text(name));
            case TOOLS_CACHE_MARK, HISTORY_CACHE_MARK -> reader.object(name).takeAll();
            case TEMPERATURE, TOP_P, SEED, PRESENCE_PENALTY, FREQUENCY_PENALTY -> {
                if (Double.isNaN(JsonTrees.numberOrNaN(reader.peek(name)))) {
                    throw reader.malformed(name, "must be a number");
                }
                yield reader.take(name);
            }
        };
    }

    public void setParameter(TuningParameter parameter, String field, JsonNode value) {
        tuningParameters.put(parameter, new TuningParameter.Setting(field, value));
    }

    public void setFormat(OutputFormat format) {
        this.format = format;
    }

    public void setReasoning(@Nullable ReasoningOptions reasoning) {
        this.reasoning = reasoning;
    }

    public Conversation build() {
        return new Conversation(turns, List.copyOf(tools.values()), toolChoice, format, reasoning, tuningParameters);
    }
}
