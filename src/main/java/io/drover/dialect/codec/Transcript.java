package io.drover.dialect.codec;

import io.drover.conversation.Dialect;
import io.drover.conversation.Ids;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.Wire;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Follows a reply as its caller gets it, and says what it amounts to. */
public final class Transcript {
    private record ToolCall(String id, String name, StringBuilder arguments) {}

    private final ReplyDecoder decoder;
    private final StringBuilder text = new StringBuilder();
    private final List<ToolCall> calls = new ArrayList<>();
    private boolean cutShort;

    public Transcript(Dialect dialect) {
        decoder = Wire.of(dialect).codec().decoder(this::hear);
    }

    public static Transcript ofWhole(Dialect dialect, byte[] reply) {
        Transcript transcript = new Transcript(dialect);
        transcript.decoder.whole(Trees.reply(reply));
        transcript.end();
        return transcript;
    }

    public void see(List<SseEvent> events) {
        events.stream().filter(SseEvent::hasData).forEach(event -> decoder.event(Trees.of(event)));
    }

    public void end() {
        decoder.end();
    }

    /** Whether the output cap or a filter stopped the model. */
    public boolean isCutShort() {
        return cutShort;
    }

    public String text() {
        return text.toString();
    }

    /** In Chat form, without its reasoning, which only its issuer could be sent again. */
    public ObjectNode message() {
        ObjectNode message = Json.object()
                .put("role", "assistant")
                .put("content", text.isEmpty() && !calls.isEmpty() ? null : text());
        for (ToolCall call : calls) {
            message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", call.id())
                    .put("type", "function")
                    .putObject("function")
                    .put("name", call.name())
                    .put(
                            "arguments",
                            call.arguments().isEmpty() ? "{}" : call.arguments().toString());
        }
        return message;
    }

    private void hear(ReplyEvent event) {
        if (event instanceof ReplyEvent.Text said) {
            text.append(said.delta());
        } else if (event instanceof ReplyEvent.Refusal said) {
            text.append(said.delta());
        } else if (event instanceof ReplyEvent.Call call) {
            calls.add(new ToolCall(
                    call.id().isEmpty() ? Ids.next("call_") : call.id(), call.name(), new StringBuilder()));
        } else if (event instanceof ReplyEvent.Arguments more && !calls.isEmpty()) {
            calls.get(calls.size() - 1).arguments().append(more.delta());
        } else if (event instanceof ReplyEvent.Stop stop) {
            cutShort = stop.reason() == ReplyEvent.Reason.LENGTH || stop.reason() == ReplyEvent.Reason.FILTERED;
        }
    }
}
