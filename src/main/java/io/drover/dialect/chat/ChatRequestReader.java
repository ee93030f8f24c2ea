package io.drover.dialect.chat;

import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

final class ChatRequestReader {
    private ChatRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder into) {
        // The older function calling has its own shape of reply, too.
        request.refuse("audio", "functions", "function_call");
        if (request.count("n", 1) > 1) {
            throw request.inexpressible("n");
        }
        request.ignoreIf("store", "false");
        for (RequestFieldReader message : request.list("messages")) {
            message(message, into);
        }
        for (RequestFieldReader tool : request.list("tools")) {
            tool(tool, into);
        }
        OpenAiCommonJson.readChoice(request, "tool_choice", into);
        RequestFieldReader format = request.object("response_format");
        OpenAiCommonJson.readFormat(format, format.object("json_schema"), into);
        into.knobs(request, ChatCodec.KNOBS);
        into.knobs(
                request,
                Map.of(
                        "top_k",
                        TuningParameter.TOP_K,
                        "prompt_cache_key",
                        TuningParameter.CACHE_KEY,
                        "verbosity",
                        TuningParameter.VERBOSITY));
        if (request.has("reasoning_effort")) {
            into.reasoning(new ReasoningOptions(request.effort("reasoning_effort"), null, true, "reasoning_effort"));
        }
    }

    private static void message(RequestFieldReader message, ConversationBuilder into) {
        List<Part> parts = new ArrayList<>(message.parts("content", part -> List.of(part(part))));
        if (message.text("role").equals("tool")) {
            message.ignore("name");
            into.turn(Turn.Role.USER, List.of(new Part.ToolResult(message.required("tool_call_id"), parts, false)));
            return;
        }
        // Reasoning that a target wants back is found by the id of its call.
        message.ignore(ChatCodec.REASONING, "reasoning");
        message.refuse("function_call", "audio");
        if (message.has("refusal")) {
            parts.add(new Part.Text(message.text("refusal")));
        }
        message.list("tool_calls").forEach(call -> parts.add(call(call)));
        into.turn(OpenAiCommonJson.role(message), parts);
    }

    private static Part part(RequestFieldReader part) {
        return switch (part.required("type")) {
            case "text" ->
                new Part.Text(
                        part.present("text"),
                        part.has("cache_control") ? part.object("cache_control").takeAll() : null);
            case "refusal" -> new Part.Text(part.text("refusal"));
            case "image_url" -> {
                RequestFieldReader image = part.isText("image_url") ? part : part.object("image_url");
                image.ignoreIf("detail", "auto");
                yield MediaParts.atUrl(
                        Modality.IMAGE, image.required(part.isText("image_url") ? "image_url" : "url"), "");
            }
            case "input_audio" -> MediaParts.audio(part.object("input_audio"));
            case "file" -> {
                RequestFieldReader file = part.object("file");
                file.refuse("file_id");
                yield MediaParts.file(file.required("file_data"), file.text("filename"));
            }
            default -> throw part.inexpressible("type");
        };
    }

    private static Part call(RequestFieldReader call) {
        call.ignore("type", "index");
        boolean freeText = call.has("custom");
        RequestFieldReader inner = call.object(freeText ? "custom" : "function");
        String arguments =
                freeText ? ConversationBuilder.freeTextArguments(inner.text("input")) : inner.text("arguments");
        return new Part.ToolCall(call.required("id"), Tool.Name.of(inner.required("name")), arguments);
    }

    private static void tool(RequestFieldReader tool, ConversationBuilder into) {
        String type = ConversationBuilder.toolType(tool.required("type"));
        if (!type.equals("function") && !type.equals("custom")) {
            into.hostedTool(tool, type);
            return;
        }
        RequestFieldReader inner = tool.object(type);
        Tool.Name name = Tool.Name.of(inner.required("name"));
        if (type.equals("custom")) {
            into.freeText(name, inner.text("description"), inner.object("format"));
        } else {
            into.function(name, inner.text("description"), inner.schema("parameters"), inner.flag("strict"));
        }
    }
}
