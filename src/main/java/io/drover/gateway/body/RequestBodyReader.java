package io.drover.gateway.body;

import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Reads request bodies, and enforces the limits on the size of each body and on the memory of all of them together. */
@Component
public final class RequestBodyReader {
    private final LiveConfig config;
    private final HeapBudgets heapBudgets;

    RequestBodyReader(LiveConfig config, HeapBudgets heapBudgets) {
        this.config = config;
        this.heapBudgets = heapBudgets;
    }

    /** Reads a body for a controller. The bytes are charged to the key until {@code handler} has finished. */
    public <T> Mono<T> read(ServerHttpRequest request, String keyId, Function<byte[], Mono<T>> handler) {
        return readAndRelease(() -> open(request, keyId, config.current().settings()), handler);
    }

    /** Reads a body for an admin route, which has a lower size limit and a separate memory budget. */
    public <T> Mono<T> read(ServerHttpRequest request, long maxBytes, Function<byte[], Mono<T>> handler) {
        return readAndRelease(
                () -> new RequestBodySubscriber(
                        request, "", config.current().settings(), maxBytes, heapBudgets.admin()),
                handler);
    }

    public RequestBodySubscriber open(ServerHttpRequest request, String keyId, Settings settings) {
        return new RequestBodySubscriber(request, keyId, settings, Long.MAX_VALUE, heapBudgets.requests());
    }

    /** Charges a copy of a body to the call's key. The original was already admitted, so the copy is never refused. */
    public MemoryBudget.Hold chargeCopy(Call call, long bytes) {
        MemoryBudget.Hold hold = heapBudgets.requests().open(call.caller().keyId());
        hold.forceResize(bytes);
        return hold;
    }

    private static <T> Mono<T> readAndRelease(Callable<RequestBodySubscriber> open, Function<byte[], Mono<T>> handler) {
        return Mono.using(open, subscriber -> subscriber.read().flatMap(handler), RequestBodySubscriber::release);
    }
}
