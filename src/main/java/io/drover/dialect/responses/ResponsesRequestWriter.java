package io.drover.dialect.responses;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a stateless request: nothing is stored at the provider, and reasoning travels encrypted. */
final class ResponsesRequestWriter {
    private static final int SMALLEST_OUTPUT_CAP = 16;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper names;
    private final ObjectNode request = Json.object();
    private final ArrayNode input;

    ResponsesRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.names = new ToolNameMapper(conversation.tools());
        this.input = request.put("model", profile.model()).put("store", false).putArray("input");
    }

    ObjectNode request() {
        conversation.turns().forEach(this::turn);
        ReasoningOptions reasoning = profile.reasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.thinks(reasoning);
        tools(thinks);
        OutputFormat format = conversation.format();
        if (format != null) {
            request.putObject("text")
                    .set(
                            "format",
                            format.schema() == null || !profile.accepts().outputSchema()
                                    ? JsonTrees.typed("json_object")
                                    : OpenAiCommonJson.schemaFormat(
                                            JsonTrees.typed("json_schema"), format, format.schema(), profile));
        }
        profile.placeKnobs(conversation, thinks, this::place);
        if (reasoning != null) {
            ObjectNode settings = Json.object();
            settings.put(
                    "effort",
                    requireNonNullElse(reasoning.effort(), ReasoningEffort.MEDIUM)
                            .label());
            JsonTrees.putUnlessEmpty(settings, "summary", thinks && reasoning.shown() ? "auto" : "");
            ResponsesCodec.dropRefusedSummary(request.set("reasoning", settings), profile);
        }
        if (thinks) {
            request.putArray("include").add(ResponsesCodec.INCLUDE_ENCRYPTED);
        }
        return profile.stream() ? request.put("stream", true) : request;
    }

    private boolean place(TuningParameter parameter, JsonNode value) {
        if (parameter == TuningParameter.VERBOSITY && profile.accepts().thinking() != ModelCapabilities.Thinking.NONE) {
            request.withObjectProperty("text").set("verbosity", value);
            return true;
        }
        boolean tooSmall = parameter == TuningParameter.MAX_OUTPUT && JsonTrees.number(value) < SMALLEST_OUTPUT_CAP;
        return TargetProfile.place(
                request, ResponsesCodec.KNOBS, parameter, tooSmall ? IntNode.valueOf(SMALLEST_OUTPUT_CAP) : value);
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
        if (part instanceof Part.ToolCall call) {
            return JsonTrees.typed("function_call")
                    .put("call_id", call.id())
                    .put("name", names.wireName(call.name()))
                    .put("arguments", call.arguments());
        }
        if (part instanceof Part.ToolResult result) {
            ObjectNode item = JsonTrees.typed("function_call_output").put("call_id", result.callId());
            List<Part.Media> media = Part.all(result.content(), Part.Media.class);
            if (media.isEmpty()) {
                return item.put("output", OpenAiCommonJson.textOf(result));
            }
            ArrayNode output =
                    item.putArray("output").add(content(new Part.Text(OpenAiCommonJson.textOf(result)), false));
            media.forEach(each -> output.add(content(each, false)));
            return item;
        }
        Part.Reasoning thought = (Part.Reasoning) part;
        JsonNode state = JsonTrees.lenient(thought.state());
        ObjectNode item = JsonTrees.typed("reasoning").put("id", Json.text(state, "id"));
        ArrayNode summary = item.putArray("summary");
        if (!thought.text().isEmpty()) {
            summary.add(JsonTrees.typed("summary_text").put("text", thought.text()));
        }
        return item.put(ResponsesCodec.ENCRYPTED, Json.text(state, ResponsesCodec.ENCRYPTED));
    }

    private static ObjectNode content(Part part, boolean assistant) {
        if (!(part instanceof Part.Media media)) {
            return JsonTrees.typed(assistant ? "output_text" : "input_text").put("text", ((Part.Text) part).text());
        }
        if (media.modality() == Modality.AUDIO || media.modality() == Modality.VIDEO) {
            throw MediaParts.refusal(media);
        }
        if (media.modality() == Modality.IMAGE) {
            return JsonTrees.typed("input_image")
                    .put("image_url", media.asUrl())
                    .put("detail", "auto");
        }
        return media.url().isEmpty()
                ? JsonTrees.typed("input_file")
                        .put("filename", media.fileNameOr("document.pdf"))
                        .put("file_data", media.asUrl())
                : JsonTrees.typed("input_file").put("file_url", media.url());
    }

    private void tools(boolean thinks) {
        for (Tool tool : conversation.tools()) {
            // Left out, strict would be taken as true, which makes every optional parameter required.
            request.withArrayProperty("tools")
                    .add(OpenAiCommonJson.function(JsonTrees.typed("function"), tool, names, profile)
                            .put("strict", profile.isStrict(tool, JsonSchemaConverter::isStrictForOpenAi)));
        }
        Tool.Choice choice = profile.toolChoice(conversation, thinks);
        if (choice != null && choice.only() != null) {
            request.set("tool_choice", JsonTrees.typed("function").put("name", names.wireName(choice.only())));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiCommonJson.modeLabel(choice));
        }
    }
}
