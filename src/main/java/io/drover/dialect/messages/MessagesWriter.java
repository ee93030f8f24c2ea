package io.drover.dialect.messages;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Conversation;
import io.drover.conversation.Failure;
import io.drover.conversation.Knob;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.Schemas;
import io.drover.dialect.codec.ToolNames;
import io.drover.dialect.codec.Trees;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class MessagesWriter {
    /** Anthropic requires a cap. This one is for a model whose own is not known. */
    private static final int DEFAULT_OUTPUT_CAP = 16_384;

    private static final int MOST_CACHE_MARKS = 4;
    private static final Pattern MEDIA_TYPES = Pattern.compile("image/(jpe?g|png|gif|webp)|application/pdf");

    private final Conversation conversation;
    private final Fit fit;
    private final ToolNames names;
    private final ObjectNode request = Json.object();
    private int callersMarks;

    MessagesWriter(Conversation conversation, Fit fit) {
        this.conversation = conversation;
        this.fit = fit;
        this.names = new ToolNames(conversation.tools());
    }

    ObjectNode request() {
        Knob.Setting cap = conversation.knobs().get(Knob.MAX_OUTPUT);
        request.put("model", fit.model())
                .put(
                        "max_tokens",
                        fit.clamp(
                                cap != null
                                        ? cap.value().intValue()
                                        : requireNonNullElse(fit.maxOutputTokens(), DEFAULT_OUTPUT_CAP)));
        turns();
        tools();
        boolean thinks = MessagesFitting.think(request, conversation.reasoning(), conversation.forcesTool(), fit);
        Tool.Choice choice = fit.toolChoice(conversation, thinks);
        if (choice != null) {
            request.set(
                    "tool_choice",
                    choice.only() != null
                            ? Trees.typed("tool").put("name", names.wireName(choice.only()))
                            : Trees.typed(
                                    choice.mode() == Tool.Mode.REQUIRED
                                            ? "any"
                                            : choice.mode() == Tool.Mode.NONE ? "none" : "auto"));
        }
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && fit.accepts().outputSchema()) {
            if (!Schemas.isFinite(format.schema())) {
                throw Failure.INEXPRESSIBLE.because(
                        "its provider takes no output schema with a recursive or external $ref");
            }
            request.withObjectProperty("output_config")
                    .set(
                            "format",
                            Trees.typed("json_schema").set("schema", Schemas.forAnthropic(format.schema(), true)));
        }
        fit.placeKnobs(conversation, thinks, this::place);
        markForCache();
        return fit.stream() ? request.put("stream", true) : request;
    }

    private boolean place(Knob knob, JsonNode value) {
        return switch (knob) {
            case MAX_OUTPUT -> true;
            case PARALLEL_CALLS -> {
                ObjectNode choice = request.withObjectProperty("tool_choice");
                choice.putIfAbsent("type", StringNode.valueOf("auto"));
                if (!Json.text(choice, "type").equals("none")) {
                    choice.put("disable_parallel_tool_use", true);
                }
                yield true;
            }
            case STOP -> Fit.placeStops(request, "stop_sequences", value, Integer.MAX_VALUE, stop -> !stop.isBlank());
            case TEMPERATURE ->
                Fit.place(request, MessagesCodec.KNOBS, knob, Trees.number(value) > 1 ? IntNode.valueOf(1) : value);
            // Anthropic takes one or the other.
            case TOP_P -> !request.has("temperature") && Fit.place(request, MessagesCodec.KNOBS, knob, value);
            default -> Fit.place(request, MessagesCodec.KNOBS, knob, value);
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
        MessagesFitting.foldSystemTurns(messages, fit.accepts().systemTurns(), fit);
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
            ObjectNode block = Trees.typed("text").put("text", text.text());
            return text.cacheMark() != null && ++callersMarks <= MOST_CACHE_MARKS
                    ? block.set("cache_control", text.cacheMark())
                    : block;
        }
        if (part instanceof Part.Call call) {
            return Trees.typed("tool_use")
                    .put("id", call.id())
                    .put("name", names.wireName(call.name()))
                    .set("input", Trees.arguments(call.arguments()));
        }
        if (part instanceof Part.Result result) {
            ObjectNode block = Trees.typed("tool_result").put("tool_use_id", result.callId());
            Trees.setUnlessEmpty(block, "content", blocks(result.content()));
            // Anthropic refuses a mark inside a result.
            for (ObjectNode inner : Trees.objects(block.path("content"))) {
                if (inner.has("cache_control")) {
                    block.set("cache_control", inner.remove("cache_control"));
                }
            }
            return result.error() ? block.put("is_error", true) : block;
        }
        if (part instanceof Part.Thought thought) {
            return thought.state().startsWith(MessagesDecoder.REDACTED)
                    ? Trees.typed("redacted_thinking")
                            .put("data", thought.state().substring(MessagesDecoder.REDACTED.length()))
                    : Trees.typed("thinking").put("thinking", thought.text()).put("signature", thought.state());
        }
        Part.Media media = (Part.Media) part;
        boolean image = media.modality() == Modality.IMAGE;
        if (!MEDIA_TYPES.matcher(media.mediaType()).matches()) {
            throw MediaParts.refusal(media);
        }
        ObjectNode block = Trees.typed(image ? "image" : "document");
        Trees.putUnlessEmpty(block, "title", image ? "" : media.fileName());
        return block.set(
                "source",
                media.url().isEmpty()
                        ? Trees.typed("base64")
                                .put("media_type", media.mediaType().replace("/jpg", "/jpeg"))
                                .put("data", media.base64())
                        : Trees.typed("url").put("url", media.url()));
    }

    private void tools() {
        OutputFormat format = conversation.format();
        boolean enforceable = Schemas.fitAnthropicsGrammar(
                conversation.tools().stream()
                        .filter(Tool::strict)
                        .map(Tool::schema)
                        .toList(),
                format != null && fit.accepts().outputSchema() ? format.schema() : null);
        conversation.tools().forEach(tool -> request.withArrayProperty("tools").add(tool(tool, enforceable)));
    }

    private ObjectNode tool(Tool tool, boolean enforceable) {
        ObjectNode written = Json.object().put("name", names.wireName(tool.name()));
        Trees.putUnlessEmpty(written, "description", tool.description());
        boolean strict = fit.isStrict(tool, schema -> enforceable && Schemas.isFinite(schema));
        written.set("input_schema", Schemas.forAnthropic(Schemas.withPlainRoot(tool.schema()), strict));
        return strict ? written.put("strict", true) : written;
    }

    /**
     * Anthropic caches nothing that is not marked. One mark ends the part that conversations share; the one on the
     * request follows the end of the history by itself, so that earlier turns keep their bytes.
     */
    private void markForCache() {
        if (callersMarks > MOST_CACHE_MARKS) {
            fit.dropped().add(Part.Text.CACHE_MARK_FIELD);
        } else if (callersMarks == 0) {
            JsonNode shared = request.path(request.has("system") ? "system" : "tools");
            if (shared.path(shared.size() - 1) instanceof ObjectNode last) {
                last.set("cache_control", Trees.typed("ephemeral"));
            }
            request.set("cache_control", Trees.typed("ephemeral"));
        }
    }
}
