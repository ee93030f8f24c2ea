package io.drover.gateway.call;

import io.drover.dialect.sse.SseEvent;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;

/** An answer that is ready to be sent to the caller. */
public sealed interface Reply {
    record Whole(byte[] body) implements Reply {}

    /**
     * @param events the events, grouped as they arrived. The flux allows one subscriber, and fails with a
     *     {@code CallFailure}.
     * @param ending supplies the events that mark the reply as complete, once {@code events} has completed
     */
    record Streamed(Flux<List<SseEvent>> events, Supplier<List<SseEvent>> ending) implements Reply {}
}
