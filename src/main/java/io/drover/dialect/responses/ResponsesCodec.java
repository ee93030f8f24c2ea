package io.drover.dialect.responses;

import io.drover.conversation.Accepts;
import io.drover.conversation.Conversation;
import io.drover.conversation.Knob;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.chat.OpenAiShapes;
import io.drover.dialect.codec.Audience;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.Draft;
import io.drover.dialect.codec.Fields;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.Seals;
import io.drover.dialect.codec.Trees;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class ResponsesCodec implements Codec {
    static final Map<String, Knob> KNOBS = Map.of(
            "max_output_tokens",
            Knob.MAX_OUTPUT,
            "temperature",
            Knob.TEMPERATURE,
            "top_p",
            Knob.TOP_P,
            "parallel_tool_calls",
            Knob.PARALLEL_CALLS,
            "prompt_cache_key",
            Knob.CACHE_KEY);

    static final String ENCRYPTED = "encrypted_content";
    static final String INCLUDE_ENCRYPTED = "reasoning." + ENCRYPTED;

    @Override
    public void read(Fields request, Draft into) {
        ResponsesReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, Fit fit) {
        return new ResponsesWriter(conversation, fit).request();
    }

    @Override
    public void stripState(ObjectNode request, Fit fit) {
        strip(request, fit.withoutState());
        dropRefusedSummary(request, fit);
    }

    /** OpenAI refuses summaries to an organization that it has not verified, which a second try must get past. */
    static void dropRefusedSummary(ObjectNode request, Fit fit) {
        if (fit.withoutState()
                && request.path("reasoning") instanceof ObjectNode reasoning
                && reasoning.remove("summary") != null) {
            fit.dropped().add("reasoning.summary");
        }
    }

    /** OpenAI looks an item's id up, so one that it did not issue must go, as must one whose reasoning has gone. */
    private static void strip(ObjectNode request, boolean allState) {
        if (request.path("input") instanceof ArrayNode input) {
            input.removeIf(item -> Json.text(item, "type").equals("reasoning")
                    && (allState || Seals.isWrapped(Json.text(item, ENCRYPTED)) || hasOwnId(item)));
            for (ObjectNode item : Trees.objects(input)) {
                if (hasOwnId(item)
                        || (allState && Json.text(item, "type").matches("message|function_call|custom_tool_call"))) {
                    item.remove("id");
                }
            }
        }
    }

    private static boolean hasOwnId(JsonNode item) {
        return Json.text(item, "id").contains(Seals.OWN_ID);
    }

    @Override
    public void refit(ObjectNode request, Fit fit) {
        boolean forces = OpenAiShapes.forcesTool(request);
        ObjectNode reasoning = request.path("reasoning") instanceof ObjectNode given ? given : Json.object();
        boolean thinks = OpenAiShapes.refitEffort(reasoning, "effort", "reasoning", forces, fit);
        // Codex sends it to the newest models, and older ones refuse it.
        if (reasoning.remove("context") != null) {
            fit.dropped().add("reasoning.context");
        }
        if (fit.accepts().thinking() == Accepts.Thinking.NONE) {
            fit.drop(request, "reasoning");
            Trees.objects(request.path("text")).forEach(text -> fit.drop(text, "verbosity"));
            if (request.path("include") instanceof ArrayNode include) {
                include.removeIf(entry -> entry.equals(StringNode.valueOf(INCLUDE_ENCRYPTED)));
            }
            strip(request, true);
        }
        if (forces && !fit.mayForce("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        fit.refitKnobs(request, KNOBS, thinks);
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new ResponsesDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(Audience audience) {
        return new ResponsesEncoder(audience);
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
