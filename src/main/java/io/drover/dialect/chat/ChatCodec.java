package io.drover.dialect.chat;

import io.drover.common.BodyForm;
import io.drover.common.ChatHabit;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts between OpenAI's Chat Completions dialect and the neutral model, and adapts Chat requests to a target. */
final class ChatCodec implements Codec {
    static final Map<String, TuningParameter> TUNING_PARAMETERS = Map.of(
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

    static final String REASONING_FIELD = "reasoning_content";

    /**
     * The field in which Gemini's own Chat endpoint puts the signature of a tool call. Gemini needs the signature back.
     */
    static final String CALL_STATE_FIELD = "extra_content";

    @Override
    public BodyForm toStandardForm(ObjectNode request) {
        return CursorForms.toStandard(request);
    }

    @Override
    public void readRequest(RequestFieldReader request, ConversationBuilder builder) {
        ChatRequestReader.read(request, builder);
    }

    @Override
    public ObjectNode writeRequest(Conversation conversation, TargetProfile profile) {
        return new ChatRequestWriter(conversation, profile).write();
    }

    @Override
    public void stripReasoningState(ObjectNode request, TargetProfile profile) {
        new ChatHabitAdapter(request, profile).adaptReasoningContent();
    }

    @Override
    public void adaptToModel(ObjectNode request, TargetProfile profile) {
        if (!profile.has(ChatHabit.MISTRAL_FORMS)) {
            MistralForms.toStandard(request, profile);
        }
        boolean forcesTool = OpenAiCommonJson.forcesTool(request);
        boolean thinks =
                OpenAiCommonJson.adaptEffort(request, "reasoning_effort", "reasoning_effort", forcesTool, profile);
        if (forcesTool && !profile.allowForcedTool("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        profile.adaptParameters(request, TUNING_PARAMETERS, thinks);
        adaptTurns(JsonTrees.objectsIn(request.path("messages")), profile);
        adaptFormat(request, profile);
        if (profile.has(ChatHabit.OPENAI_VALIDATION)) {
            adaptForOpenAi(request, profile);
        }
        if (profile.has(ChatHabit.NO_STRICT_TOOLS)) {
            removeStrict(request, profile);
        }
        new ChatHabitAdapter(request, profile).adapt();
    }

    private static void removeStrict(ObjectNode request, TargetProfile profile) {
        for (JsonNode tool : request.path("tools")) {
            if (tool.path("function") instanceof ObjectNode function
                    && BooleanNode.TRUE.equals(function.remove("strict"))) {
                profile.dropped().add("tools.strict");
            }
        }
    }

    private static void adaptTurns(List<ObjectNode> messages, TargetProfile profile) {
        profile.checkPrefill(!messages.isEmpty()
                && Json.text(messages.get(messages.size() - 1), "role").equals("assistant"));
        if (!profile.capabilities().systemTurns()) {
            messages.stream()
                    .dropWhile(ChatCodec::isSystem)
                    .filter(ChatCodec::isSystem)
                    .forEach(ChatCodec::convertToUserTurn);
        }
    }

    private static boolean isSystem(JsonNode message) {
        String role = Json.text(message, "role");
        return role.equals("system") || role.equals("developer");
    }

    private static void convertToUserTurn(ObjectNode message) {
        message.put("role", "user");
        if (message.path("content").isString()) {
            message.put("content", TargetProfile.wrapInSystemTags(Json.text(message, "content")));
        }
        JsonTrees.objectsIn(message.path("content")).stream()
                .filter(part -> part.has("text"))
                .forEach(part -> part.put("text", TargetProfile.wrapInSystemTags(Json.text(part, "text"))));
    }

    /** Removes or shortens the fields and lists that other Chat servers accept but OpenAI rejects. */
    private static void adaptForOpenAi(ObjectNode request, TargetProfile profile) {

        JsonTrees.objectsIn(request.at("/response_format/json_schema/schema")).forEach(JsonSchemaConverter::forOpenAi);
        for (ObjectNode tool : JsonTrees.objectsIn(request.path("tools"))) {
            JsonTrees.objectsIn(tool.at("/function/parameters")).forEach(JsonSchemaConverter::forOpenAi);
        }
        if (request.path("stop") instanceof ArrayNode stops && stops.size() > ChatRequestWriter.MAX_STOP_SEQUENCES) {
            request.putArray("stop")
                    .addAll(stops.valueStream()
                            .limit(ChatRequestWriter.MAX_STOP_SEQUENCES)
                            .toList());
            profile.dropped().add("stop");
        }
        if (profile.capabilities().thinking() == ModelCapabilities.Thinking.NONE) {
            profile.drop(request, "verbosity");
        } else if (request.path("n").asInt(0) == 1) {
            request.remove("n");
        }
    }

    private static void adaptFormat(ObjectNode request, TargetProfile profile) {
        JsonNode schema = request.at("/response_format/json_schema/schema");
        if ((!profile.capabilities().outputSchema() || profile.lacksFormatFor(schema))
                && schema.isObject()
                && request.path("messages") instanceof ArrayNode messages) {
            messages.insertObject(0)
                    .put("role", "system")
                    .put("content", JsonSchemaConverter.toPromptInstruction(schema));
            if (request.at("/response_format/json_schema/strict").booleanValue(false)) {
                profile.dropped().add("format.strict");
            }
            if (profile.lacksFormatFor(schema)) {
                request.remove("response_format");
            } else {
                request.set("response_format", JsonTrees.objectOfType("json_object"));
            }
        }
    }

    @Override
    public ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink) {
        return new ChatReplyDecoder(sink);
    }

    @Override
    public ReplyEncoder newReplyEncoder(EncoderContext context) {
        return new ChatReplyEncoder(context);
    }
}
