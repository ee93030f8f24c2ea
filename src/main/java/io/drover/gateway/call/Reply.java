package io.drover.gateway.call;

import io.drover.dialect.sse.SseEvent;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;

/** An answer that is ready to be sent to the caller. */
public sealed interface Reply {
    record Whole(byte[] body) implements Reply {}

    /**
     * @param events in the groups in which they came; it takes one subscriber, and fails with a {@code CallFailure}
     * @param ending the events that say that the reply is complete, to be asked for once {@code events} has completed
     */
    record Streamed(Flux<List<SseEvent>> events, Supplier<List<SseEvent>> ending) implements Reply {}
}
