package io.drover.gateway.reply;

import io.drover.common.CallFailure;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Where the reply to one call goes. A sink is used on the call's event loop in this order: {@link #keepAlive} any number of
 * times, {@link #prepare}, the methods that send, and {@link #close}.
 */
public interface ReplySink {

    /** Keeps a caller who waits for a stream from timing out. */
    default void keepAlive() {}

    /** Tells the sink that the call has a reply or a failure, so that it can set a status and headers. Nothing is sent. */
    default void prepare() {}

    Mono<Void> sendWhole(byte[] body);

    /** Sends all of a stream but its ending, no faster than the caller reads. */
    Mono<Void> sendEvents(Flux<List<SseEvent>> events);

    /** Sends the events that mark a stream as complete. */
    Mono<Void> sendEnding(List<SseEvent> ending);

    /** Sends a failure in the caller's dialect, in place of a reply or after some of a stream's events. */
    Mono<Void> sendFailure(CallFailure failure);

    /** Releases what the sink holds. This is called however the call ends. */
    default void close() {}
}
