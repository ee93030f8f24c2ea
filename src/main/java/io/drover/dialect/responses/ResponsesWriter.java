package io.drover.dialect.responses;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Accepts;
import io.drover.conversation.Conversation;
import io.drover.conversation.Effort;
import io.drover.conversation.Knob;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Reasoning;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.chat.OpenAiShapes;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.Schemas;
import io.drover.dialect.codec.ToolNames;
import io.drover.dialect.codec.Trees;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a stateless request: nothing is stored at the provider, and reasoning travels encrypted. */
final class ResponsesWriter {
    private static final int SMALLEST_OUTPUT_CAP = 16;

    private final Conversation conversation;
    private final Fit fit;
    private final ToolNames names;
    private final ObjectNode request = Json.object();
    private final ArrayNode input;

    ResponsesWriter(Conversation conversation, Fit fit) {
        this.conversation = conversation;
        this.fit = fit;
        this.names = new ToolNames(conversation.tools());
        this.input = request.put("model", fit.model()).put("store", false).putArray("input");
    }

    ObjectNode request() {
        conversation.turns().forEach(this::turn);
        Reasoning reasoning = fit.reasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = fit.thinks(reasoning);
        tools(thinks);
        OutputFormat format = conversation.format();
        if (format != null) {
            request.putObject("text")
                    .set(
                            "format",
                            format.schema() == null || !fit.accepts().outputSchema()
                                    ? Trees.typed("json_object")
                                    : OpenAiShapes.schemaFormat(
                                            Trees.typed("json_schema"), format, format.schema(), fit));
        }
        fit.placeKnobs(conversation, thinks, this::place);
        if (reasoning != null) {
            ObjectNode settings = Json.object();
            settings.put(
                    "effort",
                    requireNonNullElse(reasoning.effort(), Effort.MEDIUM).label());
            Trees.putUnlessEmpty(settings, "summary", thinks && reasoning.shown() ? "auto" : "");
            ResponsesCodec.dropRefusedSummary(request.set("reasoning", settings), fit);
        }
        if (thinks) {
            request.putArray("include").add(ResponsesCodec.INCLUDE_ENCRYPTED);
        }
        return fit.stream() ? request.put("stream", true) : request;
    }

    private boolean place(Knob knob, JsonNode value) {
        if (knob == Knob.VERBOSITY && fit.accepts().thinking() != Accepts.Thinking.NONE) {
            request.withObjectProperty("text").set("verbosity", value);
            return true;
        }
        boolean tooSmall = knob == Knob.MAX_OUTPUT && Trees.number(value) < SMALLEST_OUTPUT_CAP;
        return Fit.place(request, ResponsesCodec.KNOBS, knob, tooSmall ? IntNode.valueOf(SMALLEST_OUTPUT_CAP) : value);
    }

    private void turn(Turn turn) {
        boolean assistant = turn.role() == Turn.Role.ASSISTANT;
        if (assistant) {
            MediaParts.refuseAny(turn);
        }
        ArrayNode content = null;
        for (Part part : turn.parts()) {
            if (part instanceof Part.Text || part instanceof Part.Media) {
                if (content == null) {
                    content = input.addObject()
                            .put("type", "message")
                            .put("role", turn.role().name().toLowerCase(Locale.ROOT))
                            .putArray("content");
                }
                content.add(content(part, assistant));
            } else {
                content = null;
                input.add(item(part));
            }
        }
    }

    private ObjectNode item(Part part) {
        if (part instanceof Part.Call call) {
            return Trees.typed("function_call")
                    .put("call_id", call.id())
                    .put("name", names.wireName(call.name()))
                    .put("arguments", call.arguments());
        }
        if (part instanceof Part.Result result) {
            ObjectNode item = Trees.typed("function_call_output").put("call_id", result.callId());
            List<Part.Media> media = Part.all(result.content(), Part.Media.class);
            if (media.isEmpty()) {
                return item.put("output", OpenAiShapes.textOf(result));
            }
            ArrayNode output = item.putArray("output").add(content(new Part.Text(OpenAiShapes.textOf(result)), false));
            media.forEach(each -> output.add(content(each, false)));
            return item;
        }
        Part.Thought thought = (Part.Thought) part;
        JsonNode state = Trees.lenient(thought.state());
        ObjectNode item = Trees.typed("reasoning").put("id", Json.text(state, "id"));
        ArrayNode summary = item.putArray("summary");
        if (!thought.text().isEmpty()) {
            summary.add(Trees.typed("summary_text").put("text", thought.text()));
        }
        return item.put(ResponsesCodec.ENCRYPTED, Json.text(state, ResponsesCodec.ENCRYPTED));
    }

    private static ObjectNode content(Part part, boolean assistant) {
        if (!(part instanceof Part.Media media)) {
            return Trees.typed(assistant ? "output_text" : "input_text").put("text", ((Part.Text) part).text());
        }
        if (media.modality() == Modality.AUDIO || media.modality() == Modality.VIDEO) {
            throw MediaParts.refusal(media);
        }
        if (media.modality() == Modality.IMAGE) {
            return Trees.typed("input_image").put("image_url", media.asUrl()).put("detail", "auto");
        }
        return media.url().isEmpty()
                ? Trees.typed("input_file")
                        .put("filename", media.fileNameOr("document.pdf"))
                        .put("file_data", media.asUrl())
                : Trees.typed("input_file").put("file_url", media.url());
    }

    private void tools(boolean thinks) {
        for (Tool tool : conversation.tools()) {
            // Left out, strict would be taken as true, which makes every optional parameter required.
            request.withArrayProperty("tools")
                    .add(OpenAiShapes.function(Trees.typed("function"), tool, names, fit)
                            .put("strict", fit.isStrict(tool, Schemas::isStrictForOpenAi)));
        }
        Tool.Choice choice = fit.toolChoice(conversation, thinks);
        if (choice != null && choice.only() != null) {
            request.set("tool_choice", Trees.typed("function").put("name", names.wireName(choice.only())));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiShapes.modeLabel(choice));
        }
    }
}
