package io.drover.dialect.responses;

import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.Json;
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class ResponsesCodec implements Codec {
    static final Map<String, TuningParameter> KNOBS = Map.of(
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

    static final String ENCRYPTED = "encrypted_content";
    static final String INCLUDE_ENCRYPTED = "reasoning." + ENCRYPTED;

    @Override
    public void read(RequestFieldReader request, ConversationBuilder into) {
        ResponsesRequestReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, TargetProfile profile) {
        return new ResponsesRequestWriter(conversation, profile).request();
    }

    @Override
    public void stripState(ObjectNode request, TargetProfile profile) {
        strip(request, profile.withoutState());
        dropRefusedSummary(request, profile);
    }

    /** OpenAI refuses summaries to an organization that it has not verified, which a second try must get past. */
    static void dropRefusedSummary(ObjectNode request, TargetProfile profile) {
        if (profile.withoutState()
                && request.path("reasoning") instanceof ObjectNode reasoning
                && reasoning.remove("summary") != null) {
            profile.dropped().add("reasoning.summary");
        }
    }

    /** OpenAI looks an item's id up, so one that it did not issue must go, as must one whose reasoning has gone. */
    private static void strip(ObjectNode request, boolean allState) {
        if (request.path("input") instanceof ArrayNode input) {
            input.removeIf(item -> Json.text(item, "type").equals("reasoning")
                    && (allState || ReasoningEnvelope.isWrapped(Json.text(item, ENCRYPTED)) || hasOwnId(item)));
            for (ObjectNode item : JsonTrees.objects(input)) {
                if (hasOwnId(item)
                        || (allState && Json.text(item, "type").matches("message|function_call|custom_tool_call"))) {
                    item.remove("id");
                }
            }
        }
    }

    private static boolean hasOwnId(JsonNode item) {
        return Json.text(item, "id").contains(ReasoningEnvelope.OWN_ID);
    }

    @Override
    public void refit(ObjectNode request, TargetProfile profile) {
        boolean forces = OpenAiCommonJson.forcesTool(request);
        ObjectNode reasoning = request.path("reasoning") instanceof ObjectNode given ? given : Json.object();
        boolean thinks = OpenAiCommonJson.refitEffort(reasoning, "effort", "reasoning", forces, profile);
        // Codex sends it to the newest models, and older ones refuse it.
        if (reasoning.remove("context") != null) {
            profile.dropped().add("reasoning.context");
        }
        if (profile.accepts().thinking() == ModelCapabilities.Thinking.NONE) {
            profile.drop(request, "reasoning");
            JsonTrees.objects(request.path("text")).forEach(text -> profile.drop(text, "verbosity"));
            if (request.path("include") instanceof ArrayNode include) {
                include.removeIf(entry -> entry.equals(StringNode.valueOf(INCLUDE_ENCRYPTED)));
            }
            strip(request, true);
        }
        if (forces && !profile.mayForce("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        profile.refitKnobs(request, KNOBS, thinks);
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new ResponsesReplyDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(EncoderContext context) {
        return new ResponsesReplyEncoder(context);
    }

    @Override
    public ObjectNode asCount(ObjectNode request, String model) {
        return request.retain("model", "input", "tools", "tool_choice", "text", "reasoning");
    }

    @Override
    public ObjectNode countReply(long tokens) {
        return Json.object().put("object", "response.input_tokens").put("input_tokens", tokens);
    }
}
