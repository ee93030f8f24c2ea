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
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a conversation as a Responses request for one target. The request is stateless: the provider stores nothing,
 * and reasoning travels in encrypted form.
 */
final class ResponsesRequestWriter {
    private static final int MIN_OUTPUT_CAP = 16;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper toolNames;
    private final ObjectNode request = Json.object();
    private final ArrayNode input;

    ResponsesRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.toolNames = new ToolNameMapper(conversation.tools());
        this.input = request.put("model", profile.model()).put("store", false).putArray("input");
    }

    ObjectNode write() {
        conversation.turns().forEach(this::writeTurn);
        ReasoningOptions reasoning = profile.adaptReasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.willReason(reasoning);
        writeTools(thinks);
        OutputFormat format = conversation.format();
        if (format != null) {
            request.putObject("text")
                    .set(
                            "format",
                            format.schema() == null || !profile.capabilities().outputSchema()
                                    ? JsonTrees.objectOfType("json_object")
                                    : OpenAiCommonJson.writeSchemaFormat(
                                            JsonTrees.objectOfType("json_schema"), format, format.schema(), profile));
        }
        profile.writeParameters(conversation, thinks, this::writeParameter);
        if (reasoning != null) {
            ObjectNode settings = Json.object();
            settings.put(
                    "effort",
                    requireNonNullElse(reasoning.effort(), ReasoningEffort.MEDIUM)
                            .label());
            JsonTrees.putUnlessEmpty(settings, "summary", thinks && reasoning.visible() ? "auto" : "");
            ResponsesCodec.dropRefusedSummary(request.set("reasoning", settings), profile);
        }
        if (thinks) {
            request.putArray("include").add(ResponsesCodec.INCLUDE_ENCRYPTED);
        }
        return profile.stream() ? request.put("stream", true) : request;
    }

    private boolean writeParameter(TuningParameter parameter, JsonNode value) {
        if (parameter == TuningParameter.VERBOSITY
                && profile.capabilities().thinking() != ModelCapabilities.Thinking.NONE) {
            request.withObjectProperty("text").set("verbosity", value);
            return true;
        }
        boolean tooSmall = parameter == TuningParameter.MAX_OUTPUT && JsonTrees.numberOrNaN(value) < MIN_OUTPUT_CAP;
        return TargetProfile.writeParameter(
                request,
                ResponsesCodec.TUNING_PARAMETERS,
                parameter,
                tooSmall ? IntNode.valueOf(MIN_OUTPUT_CAP) : value);
    }

    private void writeTurn(Turn turn) {
        boolean assistant = turn.role() == Turn.Role.ASSISTANT;
        if (assistant) {
            MediaPartFactory.requireNoMedia(turn);
        }
        ArrayNode content = null;
        for (Part part : turn.parts()) {
            if (part instanceof Part.Text || part instanceof Part.Media) {
                if (content == null) {
                    content = input.addObject()
                            .put("type", "message")
                            .put("role", turn.role().label())
                            .putArray("content");
                }
                content.add(contentJson(part, assistant));
            } else {
                content = null;
                input.add(itemJson(part));
            }
        }
    }

    private ObjectNode itemJson(Part part) {
        if (part instanceof Part.ToolCall call) {
            return JsonTrees.objectOfType("function_call")
                    .put("call_id", call.id())
                    .put("name", toolNames.providerName(call.name()))
                    .put("arguments", call.arguments());
        }
        if (part instanceof Part.ToolResult result) {
            ObjectNode item = JsonTrees.objectOfType("function_call_output").put("call_id", result.callId());
            List<Part.Media> media = Part.ofType(result.content(), Part.Media.class);
            if (media.isEmpty()) {
                return item.put("output", OpenAiCommonJson.textOf(result));
            }
            ArrayNode output =
                    item.putArray("output").add(contentJson(new Part.Text(OpenAiCommonJson.textOf(result)), false));
            media.forEach(each -> output.add(contentJson(each, false)));
            return item;
        }
        Part.Reasoning reasoningPart = (Part.Reasoning) part;
        JsonNode state = JsonTrees.parseOrMissing(reasoningPart.state());
        ObjectNode item = JsonTrees.objectOfType("reasoning").put("id", Json.text(state, "id"));
        ArrayNode summary = item.putArray("summary");
        if (!reasoningPart.text().isEmpty()) {
            summary.add(JsonTrees.objectOfType("summary_text").put("text", reasoningPart.text()));
        }
        return item.put(
                ResponsesCodec.ENCRYPTED_CONTENT_FIELD, Json.text(state, ResponsesCodec.ENCRYPTED_CONTENT_FIELD));
    }

    private static ObjectNode contentJson(Part part, boolean assistant) {
        if (!(part instanceof Part.Media media)) {
            return JsonTrees.objectOfType(assistant ? "output_text" : "input_text")
                    .put("text", ((Part.Text) part).text());
        }
        if (media.modality() == Modality.AUDIO || media.modality() == Modality.VIDEO) {
            throw MediaPartFactory.unsupported(media);
        }
        if (media.modality() == Modality.IMAGE) {
            return JsonTrees.objectOfType("input_image")
                    .put("image_url", media.asUrl())
                    .put("detail", "auto");
        }
        return media.url().isEmpty()
                ? JsonTrees.objectOfType("input_file")
                        .put("filename", media.fileNameOr("document.pdf"))
                        .put("file_data", media.asUrl())
                : JsonTrees.objectOfType("input_file").put("file_url", media.url());
    }

    private void writeTools(boolean thinks) {
        for (Tool tool : conversation.tools()) {
            // If "strict" were omitted, OpenAI would assume true, which makes every optional parameter required.
            request.withArrayProperty("tools")
                    .add(OpenAiCommonJson.writeFunction(JsonTrees.objectOfType("function"), tool, toolNames, profile)
                            .put("strict", profile.resolveStrict(tool, JsonSchemaConverter::isStrictForOpenAi)));
        }
        Tool.Choice choice = profile.adaptToolChoice(conversation, thinks);
        if (choice != null && choice.forcedTool() != null) {
            request.set(
                    "tool_choice",
                    JsonTrees.objectOfType("function").put("name", toolNames.providerName(choice.forcedTool())));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiCommonJson.modeLabel(choice));
        }
    }
}
