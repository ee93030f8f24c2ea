package io.drover.dialect.messages;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.FailureKind;
import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class MessagesRequestWriter {
    /** Anthropic requires a cap. This one is for a model whose own is not known. */
    private static final int DEFAULT_OUTPUT_CAP = 16_384;

    private static final int MOST_CACHE_MARKS = 4;
    private static final Pattern MEDIA_TYPES = Pattern.compile("image/(jpe?g|png|gif|webp)|application/pdf");

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper names;
    private final ObjectNode request = Json.object();
    private int callersMarks;

    MessagesRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.names = new ToolNameMapper(conversation.tools());
    }

    ObjectNode request() {
        TuningParameter.Setting cap = conversation.knobs().get(TuningParameter.MAX_OUTPUT);
        request.put("model", profile.model())
                .put(
                        "max_tokens",
                        profile.clamp(
                                cap != null
                                        ? cap.value().intValue()
                                        : requireNonNullElse(profile.maxOutputTokens(), DEFAULT_OUTPUT_CAP)));
        turns();
        tools();
        boolean thinks =
                MessagesRequestAdjuster.think(request, conversation.reasoning(), conversation.forcesTool(), profile);
        Tool.Choice choice = profile.toolChoice(conversation, thinks);
        if (choice != null) {
            request.set(
                    "tool_choice",
                    choice.only() != null
                            ? JsonTrees.typed("tool").put("name", names.wireName(choice.only()))
                            : JsonTrees.typed(
                                    choice.mode() == Tool.Mode.REQUIRED
                                            ? "any"
                                            : choice.mode() == Tool.Mode.NONE ? "none" : "auto"));
        }
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && profile.accepts().outputSchema()) {
            if (!JsonSchemaConverter.isFinite(format.schema())) {
                throw FailureKind.INEXPRESSIBLE.because(
                        "its provider takes no output schema with a recursive or external $ref");
            }
            request.withObjectProperty("output_config")
                    .set(
                            "format",
                            JsonTrees.typed("json_schema")
                                    .set("schema", JsonSchemaConverter.forAnthropic(format.schema(), true)));
        }
        profile.placeKnobs(conversation, thinks, this::place);
        markForCache();
        return profile.stream() ? request.put("stream", true) : request;
    }

    private boolean place(TuningParameter parameter, JsonNode value) {
        return switch (parameter) {
            case MAX_OUTPUT -> true;
            case PARALLEL_CALLS -> {
                ObjectNode choice = request.withObjectProperty("tool_choice");
                choice.putIfAbsent("type", StringNode.valueOf("auto"));
                if (!Json.text(choice, "type").equals("none")) {
                    choice.put("disable_parallel_tool_use", true);
                }
                yield true;
            }
            case STOP ->
                TargetProfile.placeStops(request, "stop_sequences", value, Integer.MAX_VALUE, stop -> !stop.isBlank());
            case TEMPERATURE ->
                TargetProfile.place(
                        request,
                        MessagesCodec.KNOBS,
                        parameter,
                        JsonTrees.number(value) > 1 ? IntNode.valueOf(1) : value);
            // Anthropic takes one or the other.
            case TOP_P ->
                !request.has("temperature") && TargetProfile.place(request, MessagesCodec.KNOBS, parameter, value);
            default -> TargetProfile.place(request, MessagesCodec.KNOBS, parameter, value);
        };
    }

    private void turns() {
        List<Turn> turns = conversation.turns();
        boolean hasSystem = turns.size() > 1 && turns.get(0).role() == Turn.Role.SYSTEM;
        if (hasSystem) {
            request.set("system", blocks(turns.get(0).parts()));
        }
        ArrayNode messages = request.putArray("messages");
        for (Turn turn : turns.subList(hasSystem ? 1 : 0, turns.size())) {
            if (turn.role() == Turn.Role.ASSISTANT) {
                MediaParts.refuseAny(turn);
            }
            messages.addObject()
                    .put("role", turn.role().name().toLowerCase(Locale.ROOT))
                    .set("content", blocks(turn.parts()));
        }
        MessagesRequestAdjuster.foldSystemTurns(messages, profile.accepts().systemTurns(), profile);
        JsonNode last = messages.get(messages.size() - 1).path("content");
        if (conversation.endsInPrefill()
                && last.path(last.size() - 1) instanceof ObjectNode prefill
                && prefill.has("text")) {
            prefill.put("text", Json.text(prefill, "text").stripTrailing());
        }
    }

    private ArrayNode blocks(List<Part> parts) {
        ArrayNode blocks = Json.MAPPER.createArrayNode();
        parts.stream()
                .filter(part -> !(part instanceof Part.Text text && text.text().isBlank()))
                .forEach(part -> blocks.add(block(part)));
        return blocks;
    }

    private ObjectNode block(Part part) {
        if (part instanceof Part.Text text) {
            ObjectNode block = JsonTrees.typed("text").put("text", text.text());
            return text.cacheMark() != null && ++callersMarks <= MOST_CACHE_MARKS
                    ? block.set("cache_control", text.cacheMark())
                    : block;
        }
        if (part instanceof Part.ToolCall call) {
            return JsonTrees.typed("tool_use")
                    .put("id", call.id())
                    .put("name", names.wireName(call.name()))
                    .set("input", JsonTrees.arguments(call.arguments()));
        }
        if (part instanceof Part.ToolResult result) {
            ObjectNode block = JsonTrees.typed("tool_result").put("tool_use_id", result.callId());
            JsonTrees.setUnlessEmpty(block, "content", blocks(result.content()));
            // Anthropic refuses a mark inside a result.
            for (ObjectNode inner : JsonTrees.objects(block.path("content"))) {
                if (inner.has("cache_control")) {
                    block.set("cache_control", inner.remove("cache_control"));
                }
            }
            return result.error() ? block.put("is_error", true) : block;
        }
        if (part instanceof Part.Reasoning thought) {
            return thought.state().startsWith(MessagesReplyDecoder.REDACTED)
                    ? JsonTrees.typed("redacted_thinking")
                            .put("data", thought.state().substring(MessagesReplyDecoder.REDACTED.length()))
                    : JsonTrees.typed("thinking")
                            .put("thinking", thought.text())
                            .put("signature", thought.state());
        }
        Part.Media media = (Part.Media) part;
        boolean image = media.modality() == Modality.IMAGE;
        if (!MEDIA_TYPES.matcher(media.mediaType()).matches()) {
            throw MediaParts.refusal(media);
        }
        ObjectNode block = JsonTrees.typed(image ? "image" : "document");
        JsonTrees.putUnlessEmpty(block, "title", image ? "" : media.fileName());
        return block.set(
                "source",
                media.url().isEmpty()
                        ? JsonTrees.typed("base64")
                                .put("media_type", media.mediaType().replace("/jpg", "/jpeg"))
                                .put("data", media.base64())
                        : JsonTrees.typed("url").put("url", media.url()));
    }

    private void tools() {
        OutputFormat format = conversation.format();
        boolean enforceable = JsonSchemaConverter.fitAnthropicsGrammar(
                conversation.tools().stream()
                        .filter(Tool::strict)
                        .map(Tool::schema)
                        .toList(),
                format != null && profile.accepts().outputSchema() ? format.schema() : null);
        conversation.tools().forEach(tool -> request.withArrayProperty("tools").add(tool(tool, enforceable)));
    }

    private ObjectNode tool(Tool tool, boolean enforceable) {
        ObjectNode written = Json.object().put("name", names.wireName(tool.name()));
        JsonTrees.putUnlessEmpty(written, "description", tool.description());
        boolean strict = profile.isStrict(tool, schema -> enforceable && JsonSchemaConverter.isFinite(schema));
        written.set(
                "input_schema",
                JsonSchemaConverter.forAnthropic(JsonSchemaConverter.withPlainRoot(tool.schema()), strict));
        return strict ? written.put("strict", true) : written;
    }

    /**
     * Anthropic caches nothing that is not marked. One mark ends the part that conversations share; the one on the
     * request follows the end of the history by itself, so that earlier turns keep their bytes.
     */
    private void markForCache() {
        if (callersMarks > MOST_CACHE_MARKS) {
            profile.dropped().add(Part.Text.CACHE_MARK_FIELD);
        } else if (callersMarks == 0) {
            JsonNode shared = request.path(request.has("system") ? "system" : "tools");
            if (shared.path(shared.size() - 1) instanceof ObjectNode last) {
                last.set("cache_control", JsonTrees.typed("ephemeral"));
            }
            request.set("cache_control", JsonTrees.typed("ephemeral"));
        }
    }
}
