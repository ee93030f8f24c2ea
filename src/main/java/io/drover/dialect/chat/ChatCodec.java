package io.drover.dialect.chat;

import io.drover.common.ChatVariant;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolCallIds;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class ChatCodec implements Codec {
    static final Map<String, TuningParameter> KNOBS = Map.of(
            "max_tokens",
            TuningParameter.MAX_OUTPUT,
            "max_completion_tokens",
            TuningParameter.MAX_OUTPUT,
            "temperature",
            TuningParameter.TEMPERATURE,
            "top_p",
            TuningParameter.TOP_P,
            "seed",
            TuningParameter.SEED,
            "presence_penalty",
            TuningParameter.PRESENCE_PENALTY,
            "frequency_penalty",
            TuningParameter.FREQUENCY_PENALTY,
            "stop",
            TuningParameter.STOP,
            "parallel_tool_calls",
            TuningParameter.PARALLEL_CALLS);

    static final String REASONING = "reasoning_content";

    /** Where Gemini's own Chat route puts a call's signature, which it wants back. */
    static final String CALL_STATE = "extra_content";

    @Override
    public void read(RequestFieldReader request, ConversationBuilder into) {
        ChatRequestReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, TargetProfile profile) {
        return new ChatRequestWriter(conversation, profile).request();
    }

    /** DeepSeek wants the field on every assistant message, and takes an empty one. */
    @Override
    public void stripState(ObjectNode request, TargetProfile profile) {
        if (profile.flavor() != ChatVariant.DEEPSEEK && !profile.withoutState()) {
            return;
        }
        for (ObjectNode message : JsonTrees.objects(request.path("messages"))) {
            if (Json.text(message, "role").equals("assistant") && !message.hasNonNull(REASONING)) {
                message.put(REASONING, "");
            }
        }
    }

    @Override
    public void refit(ObjectNode request, TargetProfile profile) {
        boolean forces = OpenAiCommonJson.forcesTool(request);
        boolean thinks = OpenAiCommonJson.refitEffort(request, "reasoning_effort", "reasoning_effort", forces, profile);
        if (forces && !profile.mayForce("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        profile.refitKnobs(request, KNOBS, thinks);
        refitTurns(JsonTrees.objects(request.path("messages")), profile);
        refitFormat(request, profile);
        if (profile.flavor() == ChatVariant.OPENAI) {
            refitForOpenAi(request, profile);
        } else if (profile.flavor() == ChatVariant.DEEPSEEK) {
            profile.drop(request, "store");
            rename(request, "max_completion_tokens", "max_tokens");
            ChatRequestWriter.switchDeepSeekOff(request);
            JsonTrees.objects(request.path("messages")).stream()
                    .filter(message -> Json.text(message, "role").equals("developer"))
                    .forEach(message -> message.put("role", "system"));
        }
    }

    private static void refitTurns(List<ObjectNode> messages, TargetProfile profile) {
        profile.checkPrefill(!messages.isEmpty()
                && Json.text(messages.get(messages.size() - 1), "role").equals("assistant"));
        if (!profile.accepts().systemTurns()) {
            messages.stream()
                    .dropWhile(ChatCodec::isSystem)
                    .filter(ChatCodec::isSystem)
                    .forEach(ChatCodec::makeAside);
        }
    }

    private static boolean isSystem(JsonNode message) {
        String role = Json.text(message, "role");
        return role.equals("system") || role.equals("developer");
    }

    private static void makeAside(ObjectNode message) {
        message.put("role", "user");
        if (message.path("content").isString()) {
            message.put("content", TargetProfile.asAside(Json.text(message, "content")));
        }
        JsonTrees.objects(message.path("content")).stream()
                .filter(part -> part.has("text"))
                .forEach(part -> part.put("text", TargetProfile.asAside(Json.text(part, "text"))));
    }

    /** Other servers that speak Chat take fields, ids and lists that OpenAI refuses. */
    private static void refitForOpenAi(ObjectNode request, TargetProfile profile) {
        profile.drop(request, "thinking");
        profile.drop(request, "top_k");
        JsonTrees.objects(request.at("/response_format/json_schema/schema")).forEach(JsonSchemaConverter::forOpenAi);
        for (ObjectNode tool : JsonTrees.objects(request.path("tools"))) {
            JsonTrees.objects(tool.at("/function/parameters")).forEach(JsonSchemaConverter::forOpenAi);
        }
        if (request.path("stop") instanceof ArrayNode stops && stops.size() > ChatRequestWriter.MOST_STOP_STRINGS) {
            request.putArray("stop")
                    .addAll(stops.valueStream()
                            .limit(ChatRequestWriter.MOST_STOP_STRINGS)
                            .toList());
            profile.dropped().add("stop");
        }
        for (ObjectNode message : JsonTrees.objects(request.path("messages"))) {
            message.remove(REASONING);
            shortenId(message, "tool_call_id");
            JsonTrees.objects(message.path("tool_calls")).forEach(call -> shortenId(call, "id"));
        }
        if (profile.accepts().thinking() == ModelCapabilities.Thinking.NONE) {
            profile.drop(request, "verbosity");
        } else {
            rename(request, "max_tokens", "max_completion_tokens");
            request.remove(request.path("n").asInt(0) == 1 ? List.of("n") : List.of());
        }
    }

    private static void shortenId(ObjectNode holder, String name) {
        if (Json.text(holder, name).length() > ToolCallIds.LONGEST) {
            holder.put(name, ToolCallIds.fitted(Json.text(holder, name)));
        }
    }

    private static void refitFormat(ObjectNode request, TargetProfile profile) {
        JsonNode schema = request.at("/response_format/json_schema/schema");
        if ((!profile.accepts().outputSchema() || profile.hasNoFormatFor(schema))
                && schema.isObject()
                && request.path("messages") instanceof ArrayNode messages) {
            messages.insertObject(0).put("role", "system").put("content", JsonSchemaConverter.inWords(schema));
            if (request.at("/response_format/json_schema/strict").booleanValue(false)) {
                profile.dropped().add("format.strict");
            }
            if (profile.hasNoFormatFor(schema)) {
                request.remove("response_format");
            } else {
                request.set("response_format", JsonTrees.typed("json_object"));
            }
        }
    }

    private static void rename(ObjectNode request, String from, String to) {
        JsonNode value = request.remove(from);
        if (value != null && !request.hasNonNull(to)) {
            request.set(to, value);
        }
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new ChatReplyDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(EncoderContext context) {
        return new ChatReplyEncoder(context);
    }
}
