package io.drover.dialect.chat;

import io.drover.common.ChatVariant;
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
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class ChatRequestWriter {
    static final int MOST_STOP_STRINGS = 4;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper names;
    private final ObjectNode request = Json.object();
    private final ArrayNode messages;

    ChatRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.names = new ToolNameMapper(conversation.tools());
        this.messages = request.put("model", profile.model()).putArray("messages");
    }

    /** DeepSeek has no effort of none, but a switch. */
    static void switchDeepSeekOff(ObjectNode request) {
        if (Json.text(request, "reasoning_effort").equals(ReasoningEffort.NONE.label())) {
            request.remove("reasoning_effort");
            request.set("thinking", JsonTrees.typed("disabled"));
        }
    }

    ObjectNode request() {
        for (Turn turn : conversation.turns()) {
            switch (turn.role()) {
                case SYSTEM -> message("system").put("content", Part.textOf(turn.parts()));
                case USER -> user(turn);
                case ASSISTANT -> assistant(turn);
            }
        }
        ReasoningOptions reasoning = profile.reasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.thinks(reasoning);
        tools(thinks);
        format();
        profile.placeKnobs(conversation, thinks, this::place);
        if (reasoning != null && reasoning.effort() != null) {
            request.put("reasoning_effort", reasoning.effort().label());
        }
        if (profile.flavor() == ChatVariant.DEEPSEEK) {
            switchDeepSeekOff(request);
        }
        if (profile.stream()) {
            request.put("stream", true).putObject("stream_options").put("include_usage", true);
        }
        return request;
    }

    private boolean place(TuningParameter parameter, JsonNode value) {
        if (parameter == TuningParameter.STOP && profile.flavor() != ChatVariant.DEEPSEEK) {
            return TargetProfile.placeStops(request, "stop", value, MOST_STOP_STRINGS, stop -> true);
        }
        return TargetProfile.place(request, ChatCodec.KNOBS, parameter, value);
    }

    /** A tool message holds text alone, so the media of results follow in a user's message. */
    private void user(Turn turn) {
        List<Part> rest = new ArrayList<>();
        for (Part part : turn.parts()) {
            if (part instanceof Part.ToolResult result) {
                List<Part.Media> media = Part.all(result.content(), Part.Media.class);
                String text = OpenAiCommonJson.textOf(result);
                message("tool")
                        .put("tool_call_id", result.callId())
                        .put("content", text.isEmpty() && !media.isEmpty() ? "See the next message." : text);
                rest.addAll(media);
            } else {
                rest.add(part);
            }
        }
        if (rest.stream().anyMatch(Part.Media.class::isInstance)) {
            ArrayNode content = message("user").putArray("content");
            rest.forEach(part -> content.add(
                    part instanceof Part.Media media
                            ? media(media)
                            : JsonTrees.typed("text").put("text", ((Part.Text) part).text())));
        } else if (!rest.isEmpty()) {
            message("user").put("content", Part.textOf(rest));
        }
    }

    private ObjectNode media(Part.Media media) {
        if (media.modality() == Modality.IMAGE) {
            return JsonTrees.typed("image_url").set("image_url", Json.object().put("url", media.asUrl()));
        }
        if (media.modality() == Modality.VIDEO
                || media.base64().isEmpty()
                || profile.flavor() == ChatVariant.DEEPSEEK) {
            throw MediaParts.refusal(media);
        }
        if (media.modality() == Modality.AUDIO) {
            String format = media.mediaType().replaceFirst("audio/(x-)?", "").replace("mpeg", "mp3");
            return JsonTrees.typed("input_audio")
                    .set(
                            "input_audio",
                            Json.object().put("data", media.base64()).put("format", format));
        }
        return JsonTrees.typed("file")
                .set(
                        "file",
                        Json.object()
                                .put("filename", media.fileNameOr("document.pdf"))
                                .put("file_data", media.asUrl()));
    }

    private void assistant(Turn turn) {
        MediaParts.refuseAny(turn);
        String text = Part.textOf(turn.parts());
        ObjectNode message = message("assistant").put("content", text.isEmpty() ? null : text);
        // A thought's state is the name of the field that it came in, or else what came with the turn's first call.
        JsonNode callState = null;
        for (Part.Reasoning thought : turn.all(Part.Reasoning.class)) {
            if (thought.state().startsWith("{")) {
                callState = callState == null ? JsonTrees.lenient(thought.state()) : callState;
            } else {
                String field = thought.state().equals("reasoning") ? "reasoning" : ChatCodec.REASONING;
                message.put(field, Json.text(message, field) + thought.text());
            }
        }
        if (profile.flavor() == ChatVariant.DEEPSEEK || profile.withoutState()) {
            message.put(ChatCodec.REASONING, Json.text(message, ChatCodec.REASONING));
        }
        for (Part.ToolCall call : turn.all(Part.ToolCall.class)) {
            message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", call.id())
                    .put("type", "function")
                    .putObject("function")
                    .put("name", names.wireName(call.name()))
                    .put("arguments", call.arguments());
        }
        if (callState instanceof ObjectNode state && message.path("tool_calls").path(0) instanceof ObjectNode first) {
            first.set(ChatCodec.CALL_STATE, state);
        }
    }

    private void tools(boolean thinks) {
        for (Tool tool : conversation.tools()) {
            ObjectNode function = OpenAiCommonJson.function(Json.object(), tool, names, profile);
            if (profile.isStrict(tool, JsonSchemaConverter::isStrictForOpenAi)) {
                function.put("strict", true);
            }
            request.withArrayProperty("tools").add(JsonTrees.typed("function").set("function", function));
        }
        Tool.Choice choice = profile.toolChoice(conversation, thinks);
        if (choice != null && choice.only() != null) {
            request.putObject("tool_choice")
                    .put("type", "function")
                    .putObject("function")
                    .put("name", names.wireName(choice.only()));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiCommonJson.modeLabel(choice));
        }
    }

    private void format() {
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && profile.accepts().outputSchema()) {
            request.set(
                    "response_format",
                    JsonTrees.typed("json_schema")
                            .set(
                                    "json_schema",
                                    OpenAiCommonJson.schemaFormat(Json.object(), format, format.schema(), profile)));
        } else if (format != null) {
            request.set("response_format", JsonTrees.typed("json_object"));
        }
    }

    private ObjectNode message(String role) {
        return messages.addObject().put("role", role);
    }
}
