package io.drover.dialect.codec;

import io.drover.common.Dialect;
import io.drover.common.Ids;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import io.drover.dialect.Protocol;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Follows a reply as its caller gets it, and says what it amounts to. */
public final class ReplyAccumulator implements MemoryFootprint {
    private record ToolCall(String id, String name, CompressedTextBuffer arguments) {}

    private static final int OVERHEAD_PER_CALL = 200;

    private final ReplyDecoder decoder;
    private final CompressedTextBuffer text = new CompressedTextBuffer();
    private final List<ToolCall> calls = new ArrayList<>();
    private boolean cutShort;

    public ReplyAccumulator(Dialect dialect) {
        this(dialect, true);
    }

    private ReplyAccumulator(Dialect dialect, boolean keepsContent) {
        decoder = Protocol.of(dialect).codec().decoder(keepsContent ? this::hear : this::hearStop);
    }

    /** One that keeps nothing, and can tell only whether the reply was cut short. */
    public static ReplyAccumulator withoutContent(Dialect dialect) {
        return new ReplyAccumulator(dialect, false);
    }

    public static ReplyAccumulator ofWhole(Dialect dialect, byte[] reply) {
        ReplyAccumulator accumulator = new ReplyAccumulator(dialect);
        accumulator.decoder.whole(JsonTrees.reply(reply));
        accumulator.end();
        return accumulator;
    }

    public void see(List<SseEvent> events) {
        events.stream().filter(SseEvent::hasData).forEach(event -> decoder.event(JsonTrees.of(event)));
        text.compact();
        calls.forEach(call -> call.arguments().compact());
    }

    @Override
    public long keptBytes() {
        long bytes = text.heldBytes() + decoder.heldBytes();
        for (ToolCall call : calls) {
            bytes += OVERHEAD_PER_CALL + call.arguments().heldBytes();
        }
        return bytes;
    }

    /** Ending sends nothing. The {@link #message} is made later, and is about {@link #messageBytes} long. */
    @Override
    public long endingBytes() {
        return 0;
    }

    public long messageBytes() {
        return text.fullBytes()
                + calls.stream()
                        .mapToLong(call -> OVERHEAD_PER_CALL + call.arguments().fullBytes())
                        .sum();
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
        } else if (event instanceof ReplyEvent.ToolCall call) {
            calls.add(new ToolCall(
                    call.id().isEmpty() ? Ids.next("call_") : call.id(), call.name(), new CompressedTextBuffer()));
        } else if (event instanceof ReplyEvent.Arguments more && !calls.isEmpty()) {
            calls.get(calls.size() - 1).arguments().append(more.delta());
        } else {
            hearStop(event);
        }
    }

    private void hearStop(ReplyEvent event) {
        if (event instanceof ReplyEvent.Stop stop) {
            cutShort = stop.reason() == ReplyEvent.StopReason.LENGTH || stop.reason() == ReplyEvent.StopReason.FILTERED;
        }
    }
}
