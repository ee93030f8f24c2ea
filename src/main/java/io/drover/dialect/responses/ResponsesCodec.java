package io.drover.dialect.responses;

import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Converts between OpenAI's Responses dialect and the neutral model, and adapts Responses requests to a target. */
final class ResponsesCodec implements Codec {
    static final Map<String, TuningParameter> TUNING_PARAMETERS = Map.of(
            "max_output_tokens",
            TuningParameter.MAX_OUTPUT,
            "temperature",
            TuningParameter.TEMPERATURE,
            "top_p",
            TuningParameter.TOP_P,
            "parallel_tool_calls",
            TuningParameter.PARALLEL_CALLS,
            "prompt_cache_key",
            TuningParameter.CACHE_KEY);

    static final String ENCRYPTED_CONTENT_FIELD = "encrypted_content";
    static final String INCLUDE_ENCRYPTED = "reasoning." + ENCRYPTED_CONTENT_FIELD;

    @Override
    public void readRequest(RequestFieldReader request, ConversationBuilder builder) {
        ResponsesRequestReader.read(request, builder);
    }

    @Override
    public ObjectNode writeRequest(Conversation conversation, TargetProfile profile) {
        return new ResponsesRequestWriter(conversation, profile).write();
    }

    @Override
    public void stripReasoningState(ObjectNode request, TargetProfile profile) {
        stripInputItems(request, profile.reasoningStateRejected());
        dropRefusedSummary(request, profile);
    }

    /**
     * OpenAI refuses reasoning summaries to an unverified organization, so the attempt after a rejection does not ask
     * for one.
     */
    static void dropRefusedSummary(ObjectNode request, TargetProfile profile) {
        if (profile.reasoningStateRejected()
                && request.path("reasoning") instanceof ObjectNode reasoning
                && reasoning.remove("summary") != null) {
            profile.dropped().add("reasoning.summary");
        }
    }

    /**
     * OpenAI looks up the id of each item. An id is therefore removed if OpenAI did not issue it, or if the item's
     * reasoning has been removed.
     */
    private static void stripInputItems(ObjectNode request, boolean allState) {
        if (request.path("input") instanceof ArrayNode input) {
            SummaryCompaction.expandSummaries(input);
            input.removeIf(item -> Json.text(item, "type").equals("reasoning")
                    && (allState
                            || ReasoningEnvelope.isWrapped(Json.text(item, ENCRYPTED_CONTENT_FIELD))
                            || hasGeneratedId(item)));
            for (ObjectNode item : JsonTrees.objectsIn(input)) {
                if (hasGeneratedId(item)
                        || (allState && Json.text(item, "type").matches("message|function_call|custom_tool_call"))) {
                    item.remove("id");
                }
            }
        }
    }

    private static boolean hasGeneratedId(JsonNode item) {
        return Json.text(item, "id").contains(ReasoningEnvelope.GENERATED_ID_MARKER);
    }

    @Override
    public void adaptToModel(ObjectNode request, TargetProfile profile) {
        boolean forcesTool = OpenAiCommonJson.forcesTool(request);
        ObjectNode reasoning = request.path("reasoning") instanceof ObjectNode given ? given : Json.object();
        boolean thinks = OpenAiCommonJson.adaptEffort(reasoning, "effort", "reasoning", forcesTool, profile);
        // Codex sends this field to the newest models, and older models reject it.
        if (reasoning.remove("context") != null) {
            profile.dropped().add("reasoning.context");
        }
        if (profile.capabilities().thinking() == ModelCapabilities.Thinking.NONE) {
            profile.drop(request, "reasoning");
            JsonTrees.objectsIn(request.path("text")).forEach(text -> profile.drop(text, "verbosity"));
            if (request.path("include") instanceof ArrayNode include) {
                include.removeIf(entry -> entry.equals(StringNode.valueOf(INCLUDE_ENCRYPTED)));
            }
            stripInputItems(request, true);
        }
        if (forcesTool && !profile.allowForcedTool("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        profile.adaptParameters(request, TUNING_PARAMETERS, thinks);
    }

    @Override
    public ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink) {
        return new ResponsesReplyDecoder(sink);
    }

    @Override
    public ReplyEncoder newReplyEncoder(EncoderContext context) {
        return new ResponsesReplyEncoder(context);
    }

    @Override
    public ObjectNode toTokenCountRequest(ObjectNode request, String model) {
        return request.retain("model", "input", "tools", "tool_choice", "text", "reasoning");
    }

    @Override
    public ObjectNode tokenCountReply(long tokens) {
        return Json.object().put("object", "response.input_tokens").put("input_tokens", tokens);
    }
}
