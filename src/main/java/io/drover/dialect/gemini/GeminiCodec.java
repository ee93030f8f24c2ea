package io.drover.dialect.gemini;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Converts between the Gemini dialect and the neutral model, and adapts Gemini requests to a target. */
final class GeminiCodec implements Codec {
    static final Map<String, TuningParameter> TUNING_PARAMETERS = Map.of(
            "maxOutputTokens",
            TuningParameter.MAX_OUTPUT,
            "temperature",
            TuningParameter.TEMPERATURE,
            "topP",
            TuningParameter.TOP_P,
            "topK",
            TuningParameter.TOP_K,
            "seed",
            TuningParameter.SEED,
            "presencePenalty",
            TuningParameter.PRESENCE_PENALTY,
            "frequencyPenalty",
            TuningParameter.FREQUENCY_PENALTY,
            "stopSequences",
            TuningParameter.STOP);

    static final String SIGNATURE_FIELD = "thoughtSignature";

    /** The signature that Google's own CLI puts on a tool call that another model made. */
    static final String PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator";

    @Override
    public void readRequest(RequestFieldReader request, ConversationBuilder builder) {
        new GeminiRequestReader(builder)
                .read(request.has("generateContentRequest") ? request.object("generateContentRequest") : request);
    }

    @Override
    public ObjectNode writeRequest(Conversation conversation, TargetProfile profile) {
        return new GeminiRequestWriter(conversation, profile).write();
    }

    @Override
    public void stripReasoningState(ObjectNode request, TargetProfile profile) {
        if (request.path("generateContentRequest") instanceof ObjectNode counted) {
            stripReasoningState(counted, profile);
        }
        for (ObjectNode content : JsonTrees.objectsIn(request.path("contents"))) {
            boolean firstCall = true;
            for (ObjectNode part : JsonTrees.objectsIn(content.path("parts"))) {
                String signatureField = part.has("thought_signature") ? "thought_signature" : SIGNATURE_FIELD;
                if (profile.mustStripSignature(Json.text(part, signatureField))) {
                    part.remove(signatureField);
                }
                if (firstCall && part.has(RequestFieldReader.actualName(part, "functionCall"))) {
                    firstCall = false;
                    part.putIfAbsent(signatureField, StringNode.valueOf(PLACEHOLDER_SIGNATURE));
                }
            }
        }
    }

    @Override
    public void adaptToModel(ObjectNode request, TargetProfile profile) {
        List<ObjectNode> contents = JsonTrees.objectsIn(request.path("contents"));
        profile.checkPrefill(!contents.isEmpty()
                && Json.text(contents.get(contents.size() - 1), "role").equals("model"));
        if (request.path(RequestFieldReader.actualName(request, "generationConfig")) instanceof ObjectNode config) {
            ReasoningOptions requested = GeminiRequestReader.readReasoning(RequestFieldReader.root(config, true));
            ReasoningOptions reasoning = profile.adaptReasoning(requested, false);
            if (requested != null && !profile.capabilities().guessed()) {
                config.remove(RequestFieldReader.actualName(config, "thinkingConfig"));
                GeminiRequestWriter.writeThinkingConfig(config, reasoning, profile);
            }
            profile.adaptParameters(config, TUNING_PARAMETERS, profile.willReason(reasoning));
        }
    }

    @Override
    public ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink) {
        return new GeminiReplyDecoder(sink);
    }

    @Override
    public ReplyEncoder newReplyEncoder(EncoderContext context) {
        return new GeminiReplyEncoder(context);
    }

    @Override
    public ObjectNode toTokenCountRequest(ObjectNode request, String model) {
        return Json.object().set("generateContentRequest", request.put("model", "models/" + model));
    }

    @Override
    public ObjectNode tokenCountReply(long tokens) {
        return Json.object().put("totalTokens", tokens);
    }
}
