package io.drover.dialect.translation;

import io.drover.common.Dialect;
import io.drover.common.Ids;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.CompressedTextBuffer;
import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Collects the text and the tool calls of a reply while it is sent to the caller. */
public final class ReplyAccumulator implements MemoryFootprint {
    private record ToolCall(String id, String name, CompressedTextBuffer arguments) {
        long retainedBytes() {
            return OVERHEAD_BYTES_PER_CALL + 2L * (id.length() + name.length()) + arguments.retainedBytes();
        }

        long uncompressedBytes() {
            return OVERHEAD_BYTES_PER_CALL + id.length() + name.length() + arguments.uncompressedBytes();
        }
    }

    private static final int OVERHEAD_BYTES_PER_CALL = 250;

    private final ReplyDecoder decoder;
    private final CompressedTextBuffer text = new CompressedTextBuffer();
    private final List<ToolCall> calls = new ArrayList<>();

    /** The heap size of every call but the last, which is the only one that can still grow. */
    private long earlierCallsBytes;

    private boolean truncated;
    private boolean hasAnswer;

    public ReplyAccumulator(Dialect dialect) {
        this(dialect, true);
    }

    private ReplyAccumulator(Dialect dialect, boolean keepsContent) {
        decoder = Protocols.of(dialect).codec().newReplyDecoder(keepsContent ? this::accumulate : this::recordOutcome);
    }

    /** Creates an accumulator that stores no content, and can tell only whether the reply is a complete answer. */
    public static ReplyAccumulator withoutContent(Dialect dialect) {
        return new ReplyAccumulator(dialect, false);
    }

    public static ReplyAccumulator ofWholeReply(Dialect dialect, byte[] reply) {
        ReplyAccumulator accumulator = new ReplyAccumulator(dialect);
        accumulator.decoder.decodeWhole(JsonTrees.parseReply(reply));
        accumulator.end();
        return accumulator;
    }

    public void onEvents(List<SseEvent> events) {
        events.stream().filter(SseEvent::hasData).forEach(event -> decoder.decodeEvent(event.dataAsTree()));
        text.compact();
        if (!calls.isEmpty()) {
            lastCall().arguments().compact();
        }
    }

    @Override
    public long retainedBytes() {
        return text.retainedBytes()
                + decoder.retainedBytes()
                + earlierCallsBytes
                + (calls.isEmpty() ? 0 : lastCall().retainedBytes());
    }

    /** Ending the stream needs no memory. {@link #toChatMessage} runs later, and needs about {@link #messageBytes}. */
    @Override
    public long bytesNeededToFinish() {
        return 0;
    }

    public long messageBytes() {
        return text.uncompressedBytes()
                + calls.stream().mapToLong(ToolCall::uncompressedBytes).sum();
    }

    public void end() {
        decoder.end();
    }

    /** Returns whether the output cap or a content filter stopped the model. */
    public boolean isTruncated() {
        return truncated;
    }

    /** Returns whether the reply was not truncated, and holds a tool call or more text than white space. */
    public boolean isCompleteAnswer() {
        return hasAnswer && !truncated;
    }

    public String text() {
        return text.toString();
    }

    /** Returns the reply as a Chat message. Reasoning is left out, because it could be sent back only to its issuer. */
    public ObjectNode toChatMessage() {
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

    private void accumulate(ReplyEvent event) {
        recordOutcome(event);
        if (event instanceof ReplyEvent.Text piece) {
            text.append(piece.delta());
        } else if (event instanceof ReplyEvent.Refusal piece) {
            text.append(piece.delta());
        } else if (event instanceof ReplyEvent.ToolCall call) {
            startCall(call);
        } else if (event instanceof ReplyEvent.Arguments more && !calls.isEmpty()) {
            lastCall().arguments().append(more.delta());
        }
    }

    private void startCall(ReplyEvent.ToolCall call) {
        if (!calls.isEmpty()) {
            lastCall().arguments().compact();
            earlierCallsBytes += lastCall().retainedBytes();
        }
        calls.add(new ToolCall(
                call.id().isEmpty() ? Ids.next("call_") : call.id(), call.name(), new CompressedTextBuffer()));
    }

    private ToolCall lastCall() {
        return calls.get(calls.size() - 1);
    }

    private void recordOutcome(ReplyEvent event) {
        if (event instanceof ReplyEvent.Stop stop) {
            truncated =
                    stop.reason() == ReplyEvent.StopReason.LENGTH || stop.reason() == ReplyEvent.StopReason.FILTERED;
        } else if (!hasAnswer) {
            hasAnswer = event instanceof ReplyEvent.ToolCall
                    || (event instanceof ReplyEvent.Text piece && !piece.delta().isBlank())
                    || (event instanceof ReplyEvent.Refusal refusal
                            && !refusal.delta().isBlank());
        }
    }
}
