package io.drover.dialect.messages;

import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ClaudeSchemas;
import io.drover.dialect.codec.ClaudeThinkingWriter;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes a conversation as a Messages request for one target. */
final class MessagesRequestWriter {
    private static final int MAX_CACHE_BREAKPOINTS = 4;
    private static final Pattern MEDIA_TYPES = Pattern.compile("image/(jpe?g|png|gif|webp)|application/pdf");

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper toolNames;
    private final ObjectNode request = Json.object();
    private int callerBreakpoints;

    MessagesRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.toolNames = new ToolNameMapper(conversation.tools());
    }

    ObjectNode write() {
        request.put("model", profile.model())
                .put("max_tokens", ClaudeThinkingWriter.outputCapOf(conversation, profile));
        writeTurns();
        writeTools();
        boolean thinks = MessagesRequestAdjuster.writeThinking(
                request, conversation.reasoning(), conversation.forcesTool(), profile);
        Tool.Choice choice = profile.adaptToolChoice(conversation, thinks);
        if (choice != null) {
            request.set(
                    "tool_choice",
                    choice.forcedTool() != null
                            ? JsonTrees.objectOfType("tool").put("name", toolNames.providerName(choice.forcedTool()))
                            : JsonTrees.objectOfType(
                                    choice.mode() == Tool.Mode.REQUIRED
                                            ? "any"
                                            : choice.mode() == Tool.Mode.NONE ? "none" : "auto"));
        }
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && profile.capabilities().outputSchema()) {
            request.withObjectProperty("output_config")
                    .set(
                            "format",
                            JsonTrees.objectOfType("json_schema")
                                    .set("schema", ClaudeSchemas.forOutput(format.schema())));
        }
        profile.writeParameters(conversation, thinks, this::writeParameter);
        addCacheBreakpoints();
        return profile.stream() ? request.put("stream", true) : request;
    }

    private boolean writeParameter(TuningParameter parameter, JsonNode value) {
        return switch (parameter) {
            case MAX_OUTPUT -> true;
            case TOOLS_CACHE_MARK ->
                addBreakpoint(request.path("tools").path(conversation.tools().size() - 1), value);
            case HISTORY_CACHE_MARK -> addBreakpoint(request, value);
            case PARALLEL_CALLS -> {
                ObjectNode choice = request.withObjectProperty("tool_choice");
                choice.putIfAbsent("type", StringNode.valueOf("auto"));
                if (!Json.text(choice, "type").equals("none")) {
                    choice.put("disable_parallel_tool_use", true);
                }
                yield true;
            }
            case STOP ->
                TargetProfile.writeStopSequences(
                        request, "stop_sequences", value, Integer.MAX_VALUE, stop -> !stop.isBlank());
            case TEMPERATURE ->
                TargetProfile.writeParameter(
                        request,
                        MessagesCodec.TUNING_PARAMETERS,
                        parameter,
                        JsonTrees.numberOrNaN(value) > 1 ? IntNode.valueOf(1) : value);
            // Anthropic accepts either temperature or top_p, but not both.
            case TOP_P ->
                !request.has("temperature")
                        && TargetProfile.writeParameter(request, MessagesCodec.TUNING_PARAMETERS, parameter, value);
            default -> TargetProfile.writeParameter(request, MessagesCodec.TUNING_PARAMETERS, parameter, value);
        };
    }

    private boolean addBreakpoint(JsonNode holder, JsonNode mark) {
        if (callerBreakpoints < MAX_CACHE_BREAKPOINTS && holder instanceof ObjectNode object) {
            callerBreakpoints++;
            object.set("cache_control", mark);
            return true;
        }
        return false;
    }

    private void writeTurns() {
        if (conversation.hasSystemPrompt()) {
            request.set("system", blocksJson(conversation.turns().get(0).parts()));
        }
        ArrayNode messages = request.putArray("messages");
        for (Turn turn : conversation.turnsAfterSystemPrompt()) {
            if (turn.role() == Turn.Role.ASSISTANT) {
                MediaPartFactory.requireNoMedia(turn);
            }
            messages.addObject().put("role", turn.role().label()).set("content", blocksJson(turn.parts()));
        }
        MessagesRequestAdjuster.convertMisplacedSystemTurns(
                messages, profile.capabilities().systemTurns(), profile);
        JsonNode last = messages.get(messages.size() - 1).path("content");
        if (conversation.endsInPrefill()
                && last.path(last.size() - 1) instanceof ObjectNode prefill
                && prefill.has("text")) {
            prefill.put("text", Json.text(prefill, "text").stripTrailing());
        }
    }

    private ArrayNode blocksJson(List<Part> parts) {
        ArrayNode blocks = Json.MAPPER.createArrayNode();
        parts.stream().filter(part -> !part.isBlankText()).forEach(part -> blocks.add(blockJson(part)));
        return blocks;
    }

    private ObjectNode blockJson(Part part) {
        if (part instanceof Part.Text text) {
            ObjectNode block = JsonTrees.objectOfType("text").put("text", text.text());
            return text.cacheControl() != null && ++callerBreakpoints <= MAX_CACHE_BREAKPOINTS
                    ? block.set("cache_control", text.cacheControl())
                    : block;
        }
        if (part instanceof Part.ToolCall call) {
            return JsonTrees.objectOfType("tool_use")
                    .put("id", call.id())
                    .put("name", toolNames.providerName(call.name()))
                    .set("input", JsonTrees.parseArguments(call.arguments()));
        }
        if (part instanceof Part.ToolResult result) {
            ObjectNode block = JsonTrees.objectOfType("tool_result").put("tool_use_id", result.callId());
            JsonTrees.setUnlessEmpty(block, "content", blocksJson(result.content()));
            // Anthropic rejects cache_control inside a tool result, so it moves to the result itself.
            for (ObjectNode inner : JsonTrees.objectsIn(block.path("content"))) {
                if (inner.has("cache_control")) {
                    block.set("cache_control", inner.remove("cache_control"));
                }
            }
            return result.error() ? block.put("is_error", true) : block;
        }
        if (part instanceof Part.Reasoning reasoningPart) {
            String redacted = reasoningPart.redactedData();
            return redacted != null
                    ? JsonTrees.objectOfType("redacted_thinking").put("data", redacted)
                    : JsonTrees.objectOfType("thinking")
                            .put("thinking", reasoningPart.text())
                            .put("signature", reasoningPart.state());
        }
        Part.Media media = (Part.Media) part;
        boolean image = media.modality() == Modality.IMAGE;
        if (!MEDIA_TYPES.matcher(media.mediaType()).matches()) {
            throw MediaPartFactory.unsupported(media);
        }
        ObjectNode block = JsonTrees.objectOfType(image ? "image" : "document");
        JsonTrees.putUnlessEmpty(block, "title", image ? "" : media.fileName());
        return block.set(
                "source",
                media.url().isEmpty()
                        ? JsonTrees.objectOfType("base64")
                                .put("media_type", media.mediaType().replace("/jpg", "/jpeg"))
                                .put("data", media.base64())
                        : JsonTrees.objectOfType("url").put("url", media.url()));
    }

    private void writeTools() {
        OutputFormat format = conversation.format();
        boolean enforceable = ClaudeSchemas.isWithinGrammarLimits(
                conversation.tools(), format != null && profile.capabilities().outputSchema() ? format.schema() : null);
        conversation.tools().forEach(tool -> request.withArrayProperty("tools").add(toolJson(tool, enforceable)));
    }

    private ObjectNode toolJson(Tool tool, boolean enforceable) {
        ObjectNode written = Json.object().put("name", toolNames.providerName(tool.name()));
        JsonTrees.putUnlessEmpty(written, "description", tool.description());
        boolean strict = profile.resolveStrict(tool, schema -> enforceable && ClaudeSchemas.isFinite(schema));
        written.set("input_schema", ClaudeSchemas.forTool(tool, strict));
        return strict ? written.put("strict", true) : written;
    }

    /**
     * Adds cache breakpoints if the caller set none, because Anthropic caches nothing without them. One ends the prefix
     * that conversations share. The other is on the request, and follows the end of the history automatically, so that
     * the bytes of earlier turns do not change.
     */
    private void addCacheBreakpoints() {
        if (callerBreakpoints > MAX_CACHE_BREAKPOINTS) {
            profile.dropped().add(Part.Text.CACHE_CONTROL_FIELD);
        } else if (callerBreakpoints == 0) {
            JsonNode shared = request.path(request.has("system") ? "system" : "tools");
            if (shared.path(shared.size() - 1) instanceof ObjectNode last) {
                last.set("cache_control", JsonTrees.objectOfType("ephemeral"));
            }
            request.set("cache_control", JsonTrees.objectOfType("ephemeral"));
        }
    }
}
