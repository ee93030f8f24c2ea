package io.drover.gateway.reply;

import io.drover.dialect.sse.SseEvent;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A sink for calls that are never streamed. */
interface WholeReplySink extends ReplySink {

    @Override
    default Mono<Void> sendEvents(Flux<List<SseEvent>> events) {
        return Mono.error(new UnsupportedOperationException("This call cannot be streamed"));
    }

    @Override
    default Mono<Void> sendEnding(List<SseEvent> ending) {
        return sendEvents(Flux.just(ending));
    }
}
