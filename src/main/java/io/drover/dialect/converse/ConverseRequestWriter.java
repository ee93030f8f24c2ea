package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ClaudeSchemas;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a conversation as a Converse request for one target. The model and streaming are in the URL. */
final class ConverseRequestWriter {
    private final Conversation conversation;
    private final TargetProfile profile;
    private final ConverseFamily family;
    private final ToolNameMapper toolNames;
    private final ConverseCachePoints cachePoints;
    private final boolean enforcesSchemas;

    /** Converse has no choice that forbids tool calls, so the tools are left out instead. */
    private final boolean offersTools;

    private final ObjectNode request = Json.object();

    ConverseRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.family = profile.capabilities().converseFamilyOf(profile.model());
        this.toolNames = new ToolNameMapper(conversation.tools());
        this.cachePoints = new ConverseCachePoints(family, profile.dropped());
        this.enforcesSchemas =
                family.has(Feature.OUTPUT_SCHEMA) && profile.capabilities().outputSchema();
        Tool.Choice choice = conversation.toolChoice();
        this.offersTools = !conversation.tools().isEmpty() && (choice == null || choice.mode() != Tool.Mode.NONE);
    }

    ObjectNode write() {
        List<Turn> turns = new ConverseTurnArranger(family, toolNames, offersTools).arrange(conversation);
        Map<TuningParameter, TuningParameter.Setting> parameters = conversation.tuningParameters();
        ArrayNode afterTools =
                cachePoints.afterTools(offersTools ? parameters.get(TuningParameter.TOOLS_CACHE_MARK) : null);
        writeTurns(turns);
        ObjectNode outputSchema = writeOutputFormat();
        boolean thinks = new ConverseSettingsWriter(
                        conversation, profile, family, forbidsBudgetedThinking(conversation.withTurns(turns)))
                .write(request);
        if (offersTools) {
            writeTools(outputSchema).addAll(afterTools);
            writeToolChoice(thinks);
        }
        cachePoints.addAfterHistory(parameters.get(TuningParameter.HISTORY_CACHE_MARK), request);
        cachePoints.addDefaults(request);
        return request;
    }

    private static boolean forbidsBudgetedThinking(Conversation conversation) {
        List<Part> lastAnswer = conversation.turns().stream()
                .filter(turn -> turn.role() == Turn.Role.ASSISTANT)
                .reduce((earlier, later) -> later)
                .map(Turn::parts)
                .orElse(List.of());
        return conversation.endsInPrefill()
                || (lastAnswer.stream().anyMatch(Part.ToolCall.class::isInstance)
                        && !(lastAnswer.get(0) instanceof Part.Reasoning));
    }

    private void writeTurns(List<Turn> turns) {
        ConverseBlockWriter blocks = new ConverseBlockWriter(family, toolNames, cachePoints);
        for (Turn turn : turns) {
            if (turn.role() == Turn.Role.SYSTEM) {
                request.set("system", blocks.write(turn.parts()));
            } else {
                request.withArrayProperty("messages")
                        .addObject()
                        .put("role", turn.role().label())
                        .set("content", blocks.write(turn.parts()));
            }
        }
    }

    /** Returns the schema if the provider will enforce it. */
    private @Nullable ObjectNode writeOutputFormat() {
        OutputFormat format = conversation.format();
        // In these cases the translation has already put the format into the prompt.
        if (format == null || format.schema() == null || !profile.capabilities().outputSchema()) {
            return null;
        }
        ObjectNode schema = format.schema();
        if (!enforcesSchemas) {
            request.withArrayProperty("system")
                    .addObject()
                    .put("text", JsonSchemaConverter.toPromptInstruction(schema));
            if (format.strict()) {
                profile.dropped().add("format.strict");
            }
            return null;
        }
        request.putObject("outputConfig")
                .putObject("textFormat")
                .put("type", "json_schema")
                .putObject("structure")
                .putObject("jsonSchema")
                .put("name", format.name().isEmpty() ? "output" : format.name())
                .put("schema", ClaudeSchemas.forOutput(schema).toString());
        return schema;
    }

    private ArrayNode writeTools(@Nullable ObjectNode outputSchema) {
        boolean enforceable =
                enforcesSchemas && ClaudeSchemas.isWithinGrammarLimits(conversation.tools(), outputSchema);
        ArrayNode tools = request.putObject("toolConfig").putArray("tools");
        for (Tool tool : conversation.tools()) {
            ObjectNode spec = tools.addObject().putObject("toolSpec").put("name", toolNames.providerName(tool.name()));
            JsonTrees.putUnlessEmpty(spec, "description", tool.description());
            boolean strict = profile.resolveStrict(tool, schema -> enforceable && ClaudeSchemas.isFinite(schema));
            spec.putObject("inputSchema").set("json", ClaudeSchemas.forTool(tool, strict));
            if (strict) {
                spec.put("strict", true);
            }
        }
        return tools;
    }

    /** The choice {@code auto} is the default, and is never written because some models refuse any choice. */
    private void writeToolChoice(boolean thinks) {
        Tool.Choice choice = profile.adaptToolChoice(conversation, thinks);
        if (choice == null || choice.mode() != Tool.Mode.REQUIRED) {
            return;
        }
        if (!family.has(Feature.FORCED_TOOLS)) {
            profile.dropped().add(choice.field());
            return;
        }
        ObjectNode written = request.withObjectProperty("toolConfig").putObject("toolChoice");
        if (choice.forcedTool() == null) {
            written.putObject("any");
        } else {
            written.putObject("tool").put("name", toolNames.providerName(choice.forcedTool()));
        }
    }
}
