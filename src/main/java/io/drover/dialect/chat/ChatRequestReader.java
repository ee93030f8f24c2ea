package io.drover.dialect.chat;

import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a Chat request into the neutral model. */
final class ChatRequestReader {
    private ChatRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder builder) {
        // The legacy function-calling fields are rejected because they also need a different shape of reply.
        request.rejectIfPresent("audio", "functions", "function_call");
        if (request.integer("n", 1) > 1) {
            throw request.inexpressible("n");
        }
        request.ignoreIfDefault("store", "false");
        request.ignoreIfDefault("safe_prompt", "false");
        MistralForms.toStandard(request.peek("messages"), request.peek("tools"));
        for (RequestFieldReader message : request.list("messages")) {
            readMessage(message, builder);
        }
        for (RequestFieldReader tool : request.list("tools")) {
            readTool(tool, builder);
        }
        OpenAiCommonJson.readToolChoice(request, "tool_choice", builder);
        RequestFieldReader format = request.object("response_format");
        OpenAiCommonJson.readFormat(format, format.object("json_schema"), builder);
        builder.readParameters(request, ChatCodec.TUNING_PARAMETERS);
        builder.readParameters(
                request,
                Map.of(
                        "top_k",
                        TuningParameter.TOP_K,
                        "random_seed",
                        TuningParameter.SEED,
                        "prompt_cache_key",
                        TuningParameter.CACHE_KEY,
                        "verbosity",
                        TuningParameter.VERBOSITY,
                        "service_tier",
                        TuningParameter.SERVICE_TIER));
        if (request.has("reasoning_effort")) {
            builder.setReasoning(
                    new ReasoningOptions(request.effort("reasoning_effort"), null, true, "reasoning_effort"));
        }
    }

    private static void readMessage(RequestFieldReader message, ConversationBuilder builder) {
        List<Part> parts = new ArrayList<>(message.parts("content", part -> List.of(readPart(part))));
        if (message.text("role").equals("tool")) {
            message.ignore("name");
            builder.addTurn(
                    Turn.Role.USER, List.of(new Part.ToolResult(message.requiredText("tool_call_id"), parts, false)));
            return;
        }
        // Reasoning that a target needs back is looked up by tool-call id, so the caller's copy is not used.
        message.ignore(ChatCodec.REASONING_FIELD, "reasoning");
        message.rejectIfPresent("function_call", "audio");
        if (message.has("refusal")) {
            parts.add(new Part.Text(message.text("refusal")));
        }
        message.list("tool_calls").forEach(call -> parts.add(readToolCall(call)));
        builder.addTurn(OpenAiCommonJson.readRole(message), parts);
    }

    private static Part readPart(RequestFieldReader part) {
        return switch (part.requiredText("type")) {
            case "text" ->
                new Part.Text(
                        part.requiredTextOrEmpty("text"),
                        part.has("cache_control") ? part.object("cache_control").takeAll() : null);
            case "refusal" -> new Part.Text(part.text("refusal"));
            case "image_url" -> {
                RequestFieldReader image = part.object("image_url");
                image.ignoreIfDefault("detail", "auto");
                yield MediaPartFactory.fromUrl(Modality.IMAGE, image.requiredText("url"), "");
            }
            case "input_audio" ->
                part.isText("input_audio")
                        ? MediaPartFactory.fromUrl(Modality.AUDIO, part.text("input_audio"), "")
                        : MediaPartFactory.fromAudio(part.object("input_audio"));
            case "video_url" ->
                MediaPartFactory.fromUrl(
                        Modality.VIDEO, part.object("video_url").requiredText("url"), "");
            case "document_url" ->
                MediaPartFactory.fromUrl(Modality.PDF, part.requiredText("document_url"), part.text("document_name"));
            case "file" -> {
                RequestFieldReader file = part.object("file");
                part.rejectIfPresent("file_id");
                file.rejectIfPresent("file_id");
                yield MediaPartFactory.fromFileData(file.requiredText("file_data"), file.text("filename"));
            }
            default -> throw part.inexpressible("type");
        };
    }

    private static Part readToolCall(RequestFieldReader call) {
        call.ignore("type", "index");
        boolean freeText = call.has("custom");
        RequestFieldReader inner = call.object(freeText ? "custom" : "function");
        String arguments =
                freeText ? ConversationBuilder.freeTextArguments(inner.text("input")) : inner.text("arguments");
        return new Part.ToolCall(call.requiredText("id"), Tool.Name.of(inner.requiredText("name")), arguments);
    }

    private static void readTool(RequestFieldReader tool, ConversationBuilder builder) {
        String type = ConversationBuilder.normalizeToolType(tool.requiredText("type"));
        if (!type.equals("function") && !type.equals("custom")) {
            builder.dropHostedTool(tool, type);
            return;
        }
        RequestFieldReader inner = tool.object(type);
        Tool.Name name = Tool.Name.of(inner.requiredText("name"));
        if (type.equals("custom")) {
            builder.addFreeTextTool(name, inner.text("description"), inner.object("format"));
        } else {
            builder.addFunctionTool(name, inner.text("description"), inner.schema("parameters"), inner.flag("strict"));
        }
    }
}
