package io.drover.dialect.gemini;

import io.drover.conversation.Conversation;
import io.drover.conversation.Knob;
import io.drover.conversation.Reasoning;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Audience;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.Draft;
import io.drover.dialect.codec.Fields;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class GeminiCodec implements Codec {
    static final Map<String, Knob> KNOBS = Map.of(
            "maxOutputTokens",
            Knob.MAX_OUTPUT,
            "temperature",
            Knob.TEMPERATURE,
            "topP",
            Knob.TOP_P,
            "topK",
            Knob.TOP_K,
            "seed",
            Knob.SEED,
            "presencePenalty",
            Knob.PRESENCE_PENALTY,
            "frequencyPenalty",
            Knob.FREQUENCY_PENALTY,
            "stopSequences",
            Knob.STOP);

    static final String SIGNATURE = "thoughtSignature";

    /** What Google's own CLI puts on a call that another model made. */
    static final String NO_SIGNATURE = "skip_thought_signature_validator";

    @Override
    public void read(Fields request, Draft into) {
        new GeminiReader(into)
                .read(request.has("generateContentRequest") ? request.object("generateContentRequest") : request);
    }

    @Override
    public ObjectNode write(Conversation conversation, Fit fit) {
        return new GeminiWriter(conversation, fit).request();
    }

    @Override
    public void stripState(ObjectNode request, Fit fit) {
        if (request.path("generateContentRequest") instanceof ObjectNode counted) {
            stripState(counted, fit);
        }
        for (ObjectNode content : Trees.objects(request.path("contents"))) {
            boolean firstCall = true;
            for (ObjectNode part : Trees.objects(content.path("parts"))) {
                String slot = part.has("thought_signature") ? "thought_signature" : SIGNATURE;
                if (fit.isForeign(Json.text(part, slot))) {
                    part.remove(slot);
                }
                if (firstCall && part.has(Fields.spelling(part, "functionCall"))) {
                    firstCall = false;
                    part.putIfAbsent(slot, StringNode.valueOf(NO_SIGNATURE));
                }
            }
        }
    }

    @Override
    public void refit(ObjectNode request, Fit fit) {
        List<ObjectNode> contents = Trees.objects(request.path("contents"));
        fit.checkPrefill(!contents.isEmpty()
                && Json.text(contents.get(contents.size() - 1), "role").equals("model"));
        if (request.path(Fields.spelling(request, "generationConfig")) instanceof ObjectNode config) {
            Reasoning asked = GeminiReader.reasoning(Fields.root(config, true));
            Reasoning reasoning = fit.reasoning(asked, false);
            if (asked != null && !fit.accepts().guessed()) {
                config.remove(Fields.spelling(config, "thinkingConfig"));
                GeminiWriter.think(config, reasoning, fit);
            }
            fit.refitKnobs(config, KNOBS, fit.thinks(reasoning));
        }
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new GeminiDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(Audience audience) {
        return new GeminiEncoder(audience);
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
