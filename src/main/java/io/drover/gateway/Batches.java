package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.access.KeyLimits;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.dialect.ErrorReply;
import io.drover.gateway.call.Errand;
import io.drover.limits.Grant;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/** Runs the entries of a batch, each as a call of its own, within one of the key's concurrency slots. */
@Component
public final class Batches {
    /** @param keys from the one that gave the slot on */
    private record Slot(Grant.Lease lease, List<ClientKey> keys) {}

    private static final int AT_ONCE = 8;

    private final Pipeline pipeline;
    private final KeyLimits limits;
    private final LiveConfig config;

    Batches(Pipeline pipeline, KeyLimits limits, LiveConfig config) {
        this.pipeline = pipeline;
        this.limits = limits;
        this.config = config;
    }

    /** The results are in the order of the entries. */
    public Mono<List<Errand.Result>> run(
            ServerWebExchange exchange, List<ClientKey> keys, List<byte[]> entries, boolean parallel) {
        Snapshot snapshot = config.current();
        AtomicLong room = new AtomicLong(snapshot.settings().maxReplySize().toBytes());
        Mono<Slot> granted = slotOfAny(keys, snapshot).cache();
        Executor loop = ServerHttpRequestDecorator.<Connection>getNativeRequest(exchange.getRequest())
                .channel()
                .eventLoop();
        return granted.publishOn(Schedulers.fromExecutor(loop))
                .flatMap(slot -> Flux.range(0, entries.size())
                        .flatMap(
                                index -> runOne(exchange, slot.keys(), entries.get(index), room)
                                        .map(result -> Map.entry(index, result)),
                                parallel ? AT_ONCE : 1)
                        .sort(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue)
                        .collectList()
                        .doOnTerminate(() -> slot.lease().release(0)))
                // The slot may come after the caller has gone.
                .doOnCancel(() ->
                        granted.onErrorComplete().subscribe(slot -> slot.lease().release(0)));
    }

    private Mono<Slot> slotOfAny(List<ClientKey> keys, Snapshot snapshot) {
        return limits.admit(keys.get(0).payers(snapshot.access()), 0, KeyLimits.Share.SLOT)
                .map(lease -> new Slot(lease, keys))
                .onErrorResume(
                        refusal -> keys.size() > 1, refusal -> slotOfAny(keys.subList(1, keys.size()), snapshot));
    }

    /** All results are held until the last has come. Once they are too large, entries are refused before they cost anything. */
    private Mono<Errand.Result> runOne(
            ServerWebExchange exchange, List<ClientKey> keys, byte[] entry, AtomicLong room) {
        if (room.get() <= 0) {
            ErrorReply refusal = ErrorReply.of(
                    Failure.TOO_LARGE.because(
                            "This entry was not run, because the batch's results had reached max-reply-size."),
                    Dialect.CHAT);
            return Mono.just(
                    new Errand.Result("", refusal.status(), refusal.body().getBytes(UTF_8), BigDecimal.ZERO, 0));
        }
        return pipeline.run(new Errand(exchange, keys, exchange.getRequest().getHeaders(), entry))
                .doOnNext(result -> room.addAndGet(-result.body().length));
    }
}
