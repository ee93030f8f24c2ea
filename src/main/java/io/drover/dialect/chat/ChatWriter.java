package io.drover.dialect.chat;

import io.drover.conversation.Conversation;
import io.drover.conversation.Effort;
import io.drover.conversation.Flavor;
import io.drover.conversation.Knob;
import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Reasoning;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.Schemas;
import io.drover.dialect.codec.ToolNames;
import io.drover.dialect.codec.Trees;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class ChatWriter {
    static final int MOST_STOP_STRINGS = 4;

    private final Conversation conversation;
    private final Fit fit;
    private final ToolNames names;
    private final ObjectNode request = Json.object();
    private final ArrayNode messages;

    ChatWriter(Conversation conversation, Fit fit) {
        this.conversation = conversation;
        this.fit = fit;
        this.names = new ToolNames(conversation.tools());
        this.messages = request.put("model", fit.model()).putArray("messages");
    }

    /** DeepSeek has no effort of none, but a switch. */
    static void switchDeepSeekOff(ObjectNode request) {
        if (Json.text(request, "reasoning_effort").equals(Effort.NONE.label())) {
            request.remove("reasoning_effort");
            request.set("thinking", Trees.typed("disabled"));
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
        Reasoning reasoning = fit.reasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = fit.thinks(reasoning);
        tools(thinks);
        format();
        fit.placeKnobs(conversation, thinks, this::place);
        if (reasoning != null && reasoning.effort() != null) {
            request.put("reasoning_effort", reasoning.effort().label());
        }
        if (fit.flavor() == Flavor.DEEPSEEK) {
            switchDeepSeekOff(request);
        }
        if (fit.stream()) {
            request.put("stream", true).putObject("stream_options").put("include_usage", true);
        }
        return request;
    }

    private boolean place(Knob knob, JsonNode value) {
        if (knob == Knob.STOP && fit.flavor() != Flavor.DEEPSEEK) {
            return Fit.placeStops(request, "stop", value, MOST_STOP_STRINGS, stop -> true);
        }
        return Fit.place(request, ChatCodec.KNOBS, knob, value);
    }

    /** A tool message holds text alone, so the media of results follow in a user's message. */
    private void user(Turn turn) {
        List<Part> rest = new ArrayList<>();
        for (Part part : turn.parts()) {
            if (part instanceof Part.Result result) {
                List<Part.Media> media = Part.all(result.content(), Part.Media.class);
                String text = OpenAiShapes.textOf(result);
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
                            : Trees.typed("text").put("text", ((Part.Text) part).text())));
        } else if (!rest.isEmpty()) {
            message("user").put("content", Part.textOf(rest));
        }
    }

    private ObjectNode media(Part.Media media) {
        if (media.modality() == Modality.IMAGE) {
            return Trees.typed("image_url").set("image_url", Json.object().put("url", media.asUrl()));
        }
        if (media.modality() == Modality.VIDEO || media.base64().isEmpty() || fit.flavor() == Flavor.DEEPSEEK) {
            throw MediaParts.refusal(media);
        }
        if (media.modality() == Modality.AUDIO) {
            String format = media.mediaType().replaceFirst("audio/(x-)?", "").replace("mpeg", "mp3");
            return Trees.typed("input_audio")
                    .set(
                            "input_audio",
                            Json.object().put("data", media.base64()).put("format", format));
        }
        return Trees.typed("file")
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
        for (Part.Thought thought : turn.all(Part.Thought.class)) {
            if (thought.state().startsWith("{")) {
                callState = callState == null ? Trees.lenient(thought.state()) : callState;
            } else {
                String field = thought.state().equals("reasoning") ? "reasoning" : ChatCodec.REASONING;
                message.put(field, Json.text(message, field) + thought.text());
            }
        }
        if (fit.flavor() == Flavor.DEEPSEEK || fit.withoutState()) {
            message.put(ChatCodec.REASONING, Json.text(message, ChatCodec.REASONING));
        }
        for (Part.Call call : turn.all(Part.Call.class)) {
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
            ObjectNode function = OpenAiShapes.function(Json.object(), tool, names, fit);
            if (fit.isStrict(tool, Schemas::isStrictForOpenAi)) {
                function.put("strict", true);
            }
            request.withArrayProperty("tools").add(Trees.typed("function").set("function", function));
        }
        Tool.Choice choice = fit.toolChoice(conversation, thinks);
        if (choice != null && choice.only() != null) {
            request.putObject("tool_choice")
                    .put("type", "function")
                    .putObject("function")
                    .put("name", names.wireName(choice.only()));
        } else if (choice != null) {
            request.put("tool_choice", OpenAiShapes.modeLabel(choice));
        }
    }

    private void format() {
        OutputFormat format = conversation.format();
        if (format != null && format.schema() != null && fit.accepts().outputSchema()) {
            request.set(
                    "response_format",
                    Trees.typed("json_schema")
                            .set(
                                    "json_schema",
                                    OpenAiShapes.schemaFormat(Json.object(), format, format.schema(), fit)));
        } else if (format != null) {
            request.set("response_format", Trees.typed("json_object"));
        }
    }

    private ObjectNode message(String role) {
        return messages.addObject().put("role", role);
    }
}
