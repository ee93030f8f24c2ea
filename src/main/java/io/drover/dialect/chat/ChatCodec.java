package io.drover.dialect.chat;

import io.drover.conversation.Accepts;
import io.drover.conversation.Conversation;
import io.drover.conversation.Flavor;
import io.drover.conversation.Knob;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Audience;
import io.drover.dialect.codec.CallIds;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.Draft;
import io.drover.dialect.codec.Fields;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.Schemas;
import io.drover.dialect.codec.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class ChatCodec implements Codec {
    static final Map<String, Knob> KNOBS = Map.of(
            "max_tokens",
            Knob.MAX_OUTPUT,
            "max_completion_tokens",
            Knob.MAX_OUTPUT,
            "temperature",
            Knob.TEMPERATURE,
            "top_p",
            Knob.TOP_P,
            "seed",
            Knob.SEED,
            "presence_penalty",
            Knob.PRESENCE_PENALTY,
            "frequency_penalty",
            Knob.FREQUENCY_PENALTY,
            "stop",
            Knob.STOP,
            "parallel_tool_calls",
            Knob.PARALLEL_CALLS);

    static final String REASONING = "reasoning_content";

    /** Where Gemini's own Chat route puts a call's signature, which it wants back. */
    static final String CALL_STATE = "extra_content";

    @Override
    public void read(Fields request, Draft into) {
        ChatReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, Fit fit) {
        return new ChatWriter(conversation, fit).request();
    }

    /** DeepSeek wants the field on every assistant message, and takes an empty one. */
    @Override
    public void stripState(ObjectNode request, Fit fit) {
        if (fit.flavor() != Flavor.DEEPSEEK && !fit.withoutState()) {
            return;
        }
        for (ObjectNode message : Trees.objects(request.path("messages"))) {
            if (Json.text(message, "role").equals("assistant") && !message.hasNonNull(REASONING)) {
                message.put(REASONING, "");
            }
        }
    }

    @Override
    public void refit(ObjectNode request, Fit fit) {
        boolean forces = OpenAiShapes.forcesTool(request);
        boolean thinks = OpenAiShapes.refitEffort(request, "reasoning_effort", "reasoning_effort", forces, fit);
        if (forces && !fit.mayForce("tool_choice", thinks)) {
            request.remove("tool_choice");
        }
        fit.refitKnobs(request, KNOBS, thinks);
        refitTurns(Trees.objects(request.path("messages")), fit);
        refitFormat(request, fit);
        if (fit.flavor() == Flavor.OPENAI) {
            refitForOpenAi(request, fit);
        } else if (fit.flavor() == Flavor.DEEPSEEK) {
            fit.drop(request, "store");
            rename(request, "max_completion_tokens", "max_tokens");
            ChatWriter.switchDeepSeekOff(request);
            Trees.objects(request.path("messages")).stream()
                    .filter(message -> Json.text(message, "role").equals("developer"))
                    .forEach(message -> message.put("role", "system"));
        }
    }

    private static void refitTurns(List<ObjectNode> messages, Fit fit) {
        fit.checkPrefill(!messages.isEmpty()
                && Json.text(messages.get(messages.size() - 1), "role").equals("assistant"));
        if (!fit.accepts().systemTurns()) {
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
            message.put("content", Fit.asAside(Json.text(message, "content")));
        }
        Trees.objects(message.path("content")).stream()
                .filter(part -> part.has("text"))
                .forEach(part -> part.put("text", Fit.asAside(Json.text(part, "text"))));
    }

    /** Other servers that speak Chat take fields, ids and lists that OpenAI refuses. */
    private static void refitForOpenAi(ObjectNode request, Fit fit) {
        fit.drop(request, "thinking");
        fit.drop(request, "top_k");
        Trees.objects(request.at("/response_format/json_schema/schema")).forEach(Schemas::forOpenAi);
        for (ObjectNode tool : Trees.objects(request.path("tools"))) {
            Trees.objects(tool.at("/function/parameters")).forEach(Schemas::forOpenAi);
        }
        if (request.path("stop") instanceof ArrayNode stops && stops.size() > ChatWriter.MOST_STOP_STRINGS) {
            request.putArray("stop")
                    .addAll(stops.valueStream()
                            .limit(ChatWriter.MOST_STOP_STRINGS)
                            .toList());
            fit.dropped().add("stop");
        }
        for (ObjectNode message : Trees.objects(request.path("messages"))) {
            message.remove(REASONING);
            shortenId(message, "tool_call_id");
            Trees.objects(message.path("tool_calls")).forEach(call -> shortenId(call, "id"));
        }
        if (fit.accepts().thinking() == Accepts.Thinking.NONE) {
            fit.drop(request, "verbosity");
        } else {
            rename(request, "max_tokens", "max_completion_tokens");
            request.remove(request.path("n").asInt(0) == 1 ? List.of("n") : List.of());
        }
    }

    private static void shortenId(ObjectNode holder, String name) {
        if (Json.text(holder, name).length() > CallIds.LONGEST) {
            holder.put(name, CallIds.fitted(Json.text(holder, name)));
        }
    }

    private static void refitFormat(ObjectNode request, Fit fit) {
        JsonNode schema = request.at("/response_format/json_schema/schema");
        if ((!fit.accepts().outputSchema() || fit.hasNoFormatFor(schema))
                && schema.isObject()
                && request.path("messages") instanceof ArrayNode messages) {
            messages.insertObject(0).put("role", "system").put("content", Schemas.inWords(schema));
            if (request.at("/response_format/json_schema/strict").booleanValue(false)) {
                fit.dropped().add("format.strict");
            }
            if (fit.hasNoFormatFor(schema)) {
                request.remove("response_format");
            } else {
                request.set("response_format", Trees.typed("json_object"));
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
        return new ChatDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(Audience audience) {
        return new ChatEncoder(audience);
    }
}
