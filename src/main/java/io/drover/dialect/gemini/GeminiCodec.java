package io.drover.dialect.gemini;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class GeminiCodec implements Codec {
    static final Map<String, TuningParameter> KNOBS = Map.of(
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

    static final String SIGNATURE = "thoughtSignature";

    /** What Google's own CLI puts on a call that another model made. */
    static final String NO_SIGNATURE = "skip_thought_signature_validator";

    @Override
    public void read(RequestFieldReader request, ConversationBuilder into) {
        new GeminiRequestReader(into)
                .read(request.has("generateContentRequest") ? request.object("generateContentRequest") : request);
    }

    @Override
    public ObjectNode write(Conversation conversation, TargetProfile profile) {
        return new GeminiRequestWriter(conversation, profile).request();
    }

    @Override
    public void stripState(ObjectNode request, TargetProfile profile) {
        if (request.path("generateContentRequest") instanceof ObjectNode counted) {
            stripState(counted, profile);
        }
        for (ObjectNode content : JsonTrees.objects(request.path("contents"))) {
            boolean firstCall = true;
            for (ObjectNode part : JsonTrees.objects(content.path("parts"))) {
                String slot = part.has("thought_signature") ? "thought_signature" : SIGNATURE;
                if (profile.isForeign(Json.text(part, slot))) {
                    part.remove(slot);
                }
                if (firstCall && part.has(RequestFieldReader.spelling(part, "functionCall"))) {
                    firstCall = false;
                    part.putIfAbsent(slot, StringNode.valueOf(NO_SIGNATURE));
                }
            }
        }
    }

    @Override
    public void refit(ObjectNode request, TargetProfile profile) {
        List<ObjectNode> contents = JsonTrees.objects(request.path("contents"));
        profile.checkPrefill(!contents.isEmpty()
                && Json.text(contents.get(contents.size() - 1), "role").equals("model"));
        if (request.path(RequestFieldReader.spelling(request, "generationConfig")) instanceof ObjectNode config) {
            ReasoningOptions asked = GeminiRequestReader.reasoning(RequestFieldReader.root(config, true));
            ReasoningOptions reasoning = profile.reasoning(asked, false);
            if (asked != null && !profile.accepts().guessed()) {
                config.remove(RequestFieldReader.spelling(config, "thinkingConfig"));
                GeminiRequestWriter.think(config, reasoning, profile);
            }
            profile.refitKnobs(config, KNOBS, profile.thinks(reasoning));
        }
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new GeminiReplyDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(EncoderContext context) {
        return new GeminiReplyEncoder(context);
    }

    @Override
    public ObjectNode asCount(ObjectNode request, String model) {
        return Json.object().set("generateContentRequest", request.put("model", "models/" + model));
    }

    @Override
    public ObjectNode countReply(long tokens) {
        return Json.object().put("totalTokens", tokens);
    }
}
