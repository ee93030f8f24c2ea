package io.drover.gateway.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.dialect.translation.ErrorReply;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.CallRequest;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.reply.InternalCallResult;
import io.drover.gateway.runner.CallRunner;
import io.drover.limits.LimitDecision;
import io.netty.channel.Channel;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs the entries of a batch, each as a call of its own, within one of the key's concurrency slots. */
@Component
public final class BatchService {
    /** @param keys the joined keys, beginning with the one whose slot was acquired */
    private record Slot(LimitDecision.Lease lease, List<ClientKey> keys) {}

    private static final int CONCURRENCY = 8;

    private final CallRunner runner;
    private final KeyRateLimiter rateLimiter;
    private final LiveConfig config;
    private final HeapBudgets heapBudgets;

    BatchService(CallRunner runner, KeyRateLimiter rateLimiter, LiveConfig config, HeapBudgets heapBudgets) {
        this.heapBudgets = heapBudgets;
        this.runner = runner;
        this.rateLimiter = rateLimiter;
        this.config = config;
    }

    /**
     * Runs {@code work} in one concurrency slot, which is acquired before the batch's body is read.
     *
     * @param work receives the joined keys, beginning with the one whose slot was acquired
     */
    public Mono<Void> withConcurrencySlot(
            ServerWebExchange exchange, List<ClientKey> keys, Function<List<ClientKey>, Mono<Void>> work) {
        Mono<Slot> granted = acquireSlotFromAny(keys, config.current()).cache();
        return granted.publishOn(Schedulers.fromExecutor(
                        RequestChannels.of(exchange.getRequest()).eventLoop()))
                .flatMap(slot -> Mono.defer(() -> work.apply(slot.keys()))
                        .doOnTerminate(() -> slot.lease().release(0)))
                // The slot may be granted after the caller has disconnected, and must still be released.
                .doOnCancel(() ->
                        granted.onErrorComplete().subscribe(slot -> slot.lease().release(0)));
    }

    /** Runs the entries, and writes their results to the response in the same order. */
    public Mono<Void> run(
            ServerWebExchange exchange, List<ClientKey> keys, List<ByteBuffer> entries, boolean parallel) {
        ConfigSnapshot snapshot = config.current();
        AtomicLong resultBytesLeft =
                new AtomicLong(snapshot.settings().maxReplySize().toBytes());
        Channel channel = RequestChannels.of(exchange.getRequest());
        BatchResponseWriter response = new BatchResponseWriter(
                exchange.getResponse(), channel, snapshot.resilience().idleTimeout());
        return BatchScheduler.run(
                        entries.size(),
                        parallel ? CONCURRENCY : 1,
                        index -> runEntry(exchange, keys, entries.get(index), resultBytesLeft),
                        response::send,
                        heapBudgets.replies().open(keys.get(0).id()),
                        channel.eventLoop())
                .then(Mono.defer(response::end));
    }

    private Mono<Slot> acquireSlotFromAny(List<ClientKey> keys, ConfigSnapshot snapshot) {
        return rateLimiter
                .admit(keys.get(0).payers(snapshot.access()), 0, KeyRateLimiter.Scope.SLOT)
                .map(lease -> new Slot(lease, keys))
                .onErrorResume(
                        refusal -> keys.size() > 1,
                        refusal -> acquireSlotFromAny(keys.subList(1, keys.size()), snapshot));
    }

    /**
     * Once the results together reach {@code max-reply-size}, further entries are refused before they cost anything.
     */
    private Mono<InternalCallResult> runEntry(
            ServerWebExchange exchange, List<ClientKey> keys, ByteBuffer entry, AtomicLong resultBytesLeft) {
        if (resultBytesLeft.get() <= 0) {
            ErrorReply refusal = ErrorReply.of(
                    FailureKind.TOO_LARGE.because(
                            "This entry was not run, because the batch's results had reached max-reply-size."),
                    Dialect.CHAT);
            return Mono.just(
                    new InternalCallResult("", refusal.status(), refusal.body().getBytes(UTF_8), BigDecimal.ZERO, 0));
        }
        byte[] body = new byte[entry.remaining()];
        entry.get(body);
        return runner.runInMemory(CallRequest.batchEntry(
                        exchange, keys, exchange.getRequest().getHeaders(), body))
                .doOnNext(result -> resultBytesLeft.addAndGet(-result.body().length));
    }
}
