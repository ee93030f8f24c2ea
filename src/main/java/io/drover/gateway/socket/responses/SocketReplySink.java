package io.drover.gateway.socket.responses;

import io.drover.common.CallFailure;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.gateway.call.Call;
import io.drover.gateway.reply.ReplySink;
import io.drover.gateway.reply.StreamWriter;
import io.drover.gateway.socket.CallerSocket;
import io.drover.limits.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFuture;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends the reply to a turn as its server-sent events, one in each message of the socket. */
final class SocketReplySink implements ReplySink {

    /** Comments and the {@code [DONE]} that some servers send are no messages. */
    private static final byte[] OBJECT_START = {'{'};

    private final CallerSocket socket;
    private final String streamId;
    private final TurnOutputCollector output;
    private final StreamWriter stream;

    /** The events have been read from the provider once already, under {@code max-reply-size}. */
    private final SseReader reader = new SseReader(Long.MAX_VALUE);

    SocketReplySink(Call call, CallerSocket socket, SocketTurn turn, MemoryBudget replyMemory) {
        this.socket = socket;
        this.streamId = turn.message().streamId();
        this.output = new TurnOutputCollector(turn, replyMemory.open(socket.keyId()));
        this.stream = new StreamWriter(call, this::write, replyMemory);
    }

    @Override
    public void keepAlive() {
        stream.keepAlive();
    }

    @Override
    public Mono<Void> sendWhole(byte[] body) {
        return Mono.error(new UnsupportedOperationException("A turn is always streamed"));
    }

    @Override
    public Mono<Void> sendEvents(Flux<List<SseEvent>> events) {
        return stream.send(events);
    }

    @Override
    public Mono<Void> sendEnding(List<SseEvent> ending) {
        return stream.finish(ending);
    }

    /** A turn that has sent no event is left to the session, which refuses it as it does a malformed message. */
    @Override
    public Mono<Void> sendFailure(CallFailure failure) {
        if (!stream.isOpen()) {
            return Mono.error(failure);
        }
        stream.fail(failure);
        return stream.finish(List.of());
    }

    @Override
    public void close() {
        stream.stopWaitingForReader();
        output.close();
    }

    private ChannelFuture write(ByteBuf bytes) {
        List<SseEvent> events = new ArrayList<>(reader.read(ByteBufUtil.getBytes(bytes)));
        events.addAll(reader.finish());
        bytes.release();
        List<String> messages = new ArrayList<>();
        for (SseEvent event : events) {
            if (event.dataStartsWith(OBJECT_START)) {
                output.onEvent(event);
                messages.add(SocketEvents.inStream(event.data(), streamId));
            }
        }
        return socket.write(messages);
    }
}
