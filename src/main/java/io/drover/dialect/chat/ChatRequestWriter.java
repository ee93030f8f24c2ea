package io.drover.dialect.chat;

import io.drover.common.ChatHabit;
import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a conversation as a Chat request for one target. */
final class ChatRequestWriter {
    static final int MAX_STOP_SEQUENCES = 4;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper toolNames;
    private final ObjectNode request = Json.object();
    private final ArrayNode messages;

    ChatRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.toolNames = new ToolNameMapper(conversation.tools());
        this.messages = request.put("model", profile.model()).putArray("messages");
    }

    ObjectNode write() {
        for (Turn turn : conversation.turns()) {
            switch (turn.role()) {
                case SYSTEM -> addMessage("system").put("content", Part.textOf(turn.parts()));
                case USER -> writeUserTurn(turn);
                case ASSISTANT -> writeAssistantTurn(turn);
            }
        }
        ReasoningOptions reasoning = profile.adaptReasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.willReason(reasoning);
        writeTools(thinks);
        writeFormat();
        profile.writeParameters(conversation, thinks, this::writeParameter);
        if (reasoning != null && reasoning.effort() != null) {
            request.put("reasoning_effort", reasoning.effort().label());
        }
        if (profile.has(ChatHabit.CACHE_MARKS)) {
            addCacheMarks();
        }
        new ChatHabitAdapter(request, profile).adapt();
        if (profile.stream()) {
            request.put("stream", true).putObject("stream_options").put("include_usage", true);
        }
        return request;
    }

    private boolean writeParameter(TuningParameter parameter, JsonNode value) {
        if (parameter == TuningParameter.STOP && !profile.has(ChatHabit.MANY_STOPS)) {
            return TargetProfile.writeStopSequences(request, "stop", value, MAX_STOP_SEQUENCES, stop -> true);
        }
        boolean refused = ChatCodec.TUNING_PARAMETERS.entrySet().stream()
                .anyMatch(named -> named.getValue() == parameter
                        && profile.capabilities().chatHabits().refuses(named.getKey()));
        return !refused && TargetProfile.writeParameter(request, ChatCodec.TUNING_PARAMETERS, parameter, value);
    }

    /** A tool message can hold only text, so the media in tool results follows in a user message. */
    private void writeUserTurn(Turn turn) {
        List<Part> rest = new ArrayList<>();
        for (Part part : turn.parts()) {
            if (part instanceof Part.ToolResult result) {
                List<Part.Media> media = Part.ofType(result.content(), Part.Media.class);
                String text = OpenAiCommonJson.textOf(result);
                addMessage("tool")
                        .put("tool_call_id", result.callId())
                        .put("content", text.isEmpty() && !media.isEmpty() ? "See the next message." : text);
                rest.addAll(media);
            } else {
                rest.add(part);
            }
        }
        if (rest.stream().anyMatch(Part.Media.class::isInstance)) {
            ArrayNode content = addMessage("user").putArray("content");
            rest.forEach(part -> content.add(
                    part instanceof Part.Media media
                            ? mediaJson(media)
                            : JsonTrees.objectOfType("text").put("text", ((Part.Text) part).text())));
        } else if (!rest.isEmpty()) {
            addMessage("user").put("content", Part.textOf(rest));
        }
    }

    private ObjectNode mediaJson(Part.Media media) {
        if (media.modality() == Modality.IMAGE) {
            return JsonTrees.objectOfType("image_url")
                    .set("image_url", Json.object().put("url", media.asUrl()));
        }
        if (media.modality() == Modality.VIDEO || media.base64().isEmpty() || profile.has(ChatHabit.IMAGES_ONLY)) {
            throw MediaPartFactory.unsupported(media);
        }
        if (media.modality() == Modality.AUDIO) {
            String format = media.mediaType().replaceFirst("audio/(x-)?", "").replace("mpeg", "mp3");
            return JsonTrees.objectOfType("input_audio")
                    .set(
                            "input_audio",
                            Json.object().put("data", media.base64()).put("format", format));
        }
        return JsonTrees.objectOfType("file")
                .set(
                        "file",
                        Json.object()
                                .put("filename", media.fileNameOr("document.pdf"))
                                .put("file_data", media.asUrl()));
    }

    private void writeAssistantTurn(Turn turn) {
        MediaPartFactory.requireNoMedia(turn);
        String text = Part.textOf(turn.parts());
        ObjectNode message = addMessage("assistant").put("content", text.isEmpty() ? null : text);
        for (Part.ToolCall call : turn.partsOfType(Part.ToolCall.class)) {
            message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", call.id())
                    .put("type", "function")
                    .putObject("function")
                    .put("name", toolNames.providerName(call.name()))
                    .put("arguments", call.arguments());
        }
        ChatReasoningState.write(message, turn.partsOfType(Part.Reasoning.class));
    }

    private void writeTools(boolean thinks) {
        for (Tool tool : conversation.tools()) {
            ObjectNode function = OpenAiCommonJson.writeFunction(Json.object(), tool, toolNames, profile);
            if (profile.resolveStrict(
                    tool,
                    schema ->
                            !profile.has(ChatHabit.NO_STRICT_TOOLS) && JsonSchemaConverter.isStrictForOpenAi(schema))) {
                function.put("strict", true);
            }
            request.withArrayProperty("tools")
                    .add(JsonTrees.objectOfType("function").set("function", function));
        }
        Tool.Choice choice = profile.adaptToolChoice(conversation, thinks);
        if (choice != null && choice.forcedTool() != null) {
            request.putObject("tool_choice")
                    .put("type", "function")
                    .putObject("function")
                    .put("name", toolNames.providerName(choice.forcedTool()));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiCommonJson.modeLabel(choice));
        }
    }

    private void writeFormat() {
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && profile.capabilities().outputSchema()) {
            request.set(
                    "response_format",
                    JsonTrees.objectOfType("json_schema")
                            .set(
                                    "json_schema",
                                    OpenAiCommonJson.writeSchemaFormat(
                                            Json.object(), format, format.schema(), profile)));
        } else if (format != null) {
            request.set("response_format", JsonTrees.objectOfType("json_object"));
        }
    }

    /** One mark ends the system prompt, which conversations share, and the other ends the history. */
    private void addCacheMarks() {
        if (Json.text(messages.get(0), "role").equals("system")) {
            addCacheMark((ObjectNode) messages.get(0));
        }
        addCacheMark((ObjectNode) messages.get(messages.size() - 1));
    }

    private static void addCacheMark(ObjectNode message) {
        JsonNode content = message.path("content");
        if (content.isString() && !content.stringValue().isEmpty()) {
            content = message.putArray("content")
                    .add(JsonTrees.objectOfType("text").set("text", content));
        }
        if (content.path(content.size() - 1) instanceof ObjectNode last) {
            last.set("cache_control", JsonTrees.objectOfType("ephemeral"));
        }
    }

    private ObjectNode addMessage(String role) {
        return messages.addObject().put("role", role);
    }
}
