package io.drover.gateway.filter.call;

import io.drover.access.ClientKey;
import io.drover.cache.CachedReply;
import io.drover.cache.ReplyCache;
import io.drover.common.Digests;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers a repeat of a request from the reply cache, and lets identical calls in flight share one upstream call. */
@Component
public final class ReplyCacheFilter implements CallFilter {
    /** Each of these can change the answer. */
    private static final List<String> TELLING_HEADERS = List.of(
            "anthropic-beta",
            "anthropic-version",
            "openai-beta",
            "x-drover-task",
            "x-drover-priority",
            "x-drover-deadline-ms",
            "x-drover-max-cost-usd",
            "x-drover-fallback");
    /** Calls that waited for one that failed do not go on to queue behind each other for ever. */
    private static final int MOST_WAITS = 2;

    private static final int REPLAYED_AT_ONCE = 16 * 1024;

    private final ReplyCache cache;
    private final MemoryBudget replies;
    private final ParseMemoryBudget trees;

    ReplyCacheFilter(ReplyCache cache, HeapBudgets budgets, ParseMemoryBudget trees) {
        this.cache = cache;
        this.replies = budgets.replies();
        this.trees = trees;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        boolean wanted =
                call.headers().cache().orElse(call.snapshot().settings().cache().enabled());
        // State at a provider changes with every call that continues it.
        return wanted && call.outline().continuedId() == null
                ? lookUp(call, chain, digestOf(call), MOST_WAITS)
                : chain.filter(call);
    }

    private Mono<Void> lookUp(Call call, GatewayFilterChain chain, String digest, int waitsLeft) {
        ReplyCache.Lookup lookup = cache.lookUp(digest, waitsLeft > 0);
        if (lookup instanceof ReplyCache.Hit hit) {
            return replay(call, hit.reply());
        }
        if (lookup instanceof ReplyCache.InFlight wait) {
            call.expectDelay();
            return call.resume(wait.reply().singleOptional())
                    .flatMap(shared -> shared.isPresent()
                            ? replay(call, shared.get())
                            : lookUp(call, chain, digest, waitsLeft - 1));
        }
        call.replyHeaders().put(Call.CACHE_HEADER, "miss");
        CacheEntryRecorder recorder = new CacheEntryRecorder(call, replies, trees, cache.maxReplyBytes());
        call.onRelease(() -> ((ReplyCache.Miss) lookup).complete(recorder.finish()));
        return chain.filter(call).then(Mono.fromRunnable(recorder::begin));
    }

    /** The cache may drop a reply that a slow caller still keeps in memory, so each caller is charged for it. */
    private Mono<Void> replay(Call call, CachedReply reply) {
        MemoryBudget.Hold hold = replies.open(call.key().id());
        call.onRelease(hold::close);
        long size = Math.min(
                reply.body().length + reply.ending().length, replies.bounds().perKeyBytes());
        return hold.resize(size, 0, call.channel().eventLoop()).then(Mono.fromRunnable(() -> answer(call, reply)));
    }

    private static void answer(Call call, CachedReply reply) {
        call.replyHeaders().putAll(reply.headers());
        call.replyHeaders().put(Call.CACHE_HEADER, "hit");
        call.answer(
                call.outline().stream()
                        ? new Reply.Streamed(groupsIn(reply.body()), () -> eventsIn(reply.ending()))
                        : new Reply.Whole(reply.body()));
    }

    /** A few events at a time, as fast as the caller reads them. */
    private static Flux<List<SseEvent>> groupsIn(byte[] bytes) {
        SseReader reader = new SseReader(Long.MAX_VALUE);
        return Flux.range(0, (bytes.length + REPLAYED_AT_ONCE - 1) / REPLAYED_AT_ONCE)
                .map(index -> index * REPLAYED_AT_ONCE)
                .map(from ->
                        reader.read(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + REPLAYED_AT_ONCE))))
                .concatWith(Mono.fromSupplier(reader::finish))
                .filter(events -> !events.isEmpty());
    }

    private static List<SseEvent> eventsIn(byte[] bytes) {
        SseReader reader = new SseReader(Long.MAX_VALUE);
        return Stream.concat(reader.read(bytes.clone()).stream(), reader.finish().stream())
                .toList();
    }

    private static String digestOf(Call call) {
        StringBuilder context = new StringBuilder(ClientKey.callerIdOf(call.keys()))
                .append('\n')
                .append(call.endpoint());
        call.keys().stream()
                .map(key -> key.policy().models() + " " + key.policy().providers())
                .sorted()
                .forEach(context::append);
        // A call that began before a reload is answered by the old configuration, maybe after the cache was cleared.
        context.append('\n').append(call.snapshot().file().digest());
        TELLING_HEADERS.forEach(name ->
                context.append('\n').append(call.getRequest().getHeaders().getOrEmpty(name)));
        return Digests.sha256Hex(context + HexFormat.of().formatHex(Digests.sha256(call.body())));
    }
}
