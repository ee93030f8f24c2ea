package io.drover.gateway.files;

import io.drover.access.ClientKey;
import io.drover.config.LiveConfig;
import io.drover.gateway.body.FormReader;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.guard.ForwardedTextGuard;
import io.drover.gateway.upload.Spool;
import io.drover.gateway.upload.UploadStorage;
import io.drover.limits.MemoryBudget;
import io.drover.ownership.OwnershipRegistry;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Checks and rewrites the input of a batch from one temporary file into another. Only a block and the request that it ends
 * are in memory, and the parsing is done off the event loops.
 */
@Component
public final class BatchInputReader {
    /** A request is in a growing buffer, in an array of its own, and in the copies that are scanned and rewritten. */
    private static final int COPIES_OF_A_REQUEST = 5;

    private final LiveConfig config;
    private final FormReader uploads;
    private final UploadStorage storage;
    private final OwnershipRegistry ownership;
    private final ForwardedTextGuard guard;
    private final MemoryBudget parseMemory;
    private final Clock clock;

    BatchInputReader(
            LiveConfig config,
            FormReader uploads,
            UploadStorage storage,
            OwnershipRegistry ownership,
            ForwardedTextGuard guard,
            HeapBudgets heapBudgets,
            Clock clock) {
        this.config = config;
        this.uploads = uploads;
        this.storage = storage;
        this.ownership = ownership;
        this.guard = guard;
        this.parseMemory = heapBudgets.parsing();
        this.clock = clock;
    }

    /** Reads the body of a request for an Anthropic batch. The batch can be read until {@code use} has finished. */
    public <T> Mono<T> readRequests(
            ServerHttpRequest request, List<ClientKey> keys, Function<CheckedBatch, Mono<T>> use) {
        return uploads.readPlain(
                request,
                keys.get(0).id(),
                body -> read(body, new RequestListFraming(maxRequestBytes()), request, keys, use));
    }

    /** Does the same for an input file of OpenAI's, which the request has uploaded. */
    public <T> Mono<T> readFile(
            Spool.Range file, ServerHttpRequest request, List<ClientKey> keys, Function<CheckedBatch, Mono<T>> use) {
        return read(file, new JsonLinesFraming(maxRequestBytes()), request, keys, use);
    }

    private <T> Mono<T> read(
            Spool.Range source,
            BatchFraming framing,
            ServerHttpRequest request,
            List<ClientKey> keys,
            Function<CheckedBatch, Mono<T>> use) {
        String keyId = keys.get(0).id();
        BatchChecker checker = new BatchChecker(
                config.current(), keys, framing.dialect(), ObjectProviderSelector.modelIn(request), clock.instant());
        BatchRewriter rewriter = new BatchRewriter(framing, checker, ownership, guard.forBatch(keys));
        Flux<ByteBuffer> rewritten = Flux.using(
                () -> parseMemory.open(keyId),
                memory -> piecesOf(source, framing, memory).concatMap(rewriter::rewrite),
                MemoryBudget.Hold::close);
        return Mono.using(
                () -> storage.open(keyId),
                spool -> spool.write(rewritten)
                        .publishOn(Schedulers.fromExecutor(
                                RequestChannels.of(request).eventLoop()))
                        .flatMap(content -> use.apply(new CheckedBatch(checker.accounts(), checker.total(), content))),
                Spool::close);
    }

    private static Flux<List<BatchFraming.Piece>> piecesOf(
            Spool.Range source, BatchFraming framing, MemoryBudget.Hold memory) {
        return source.read()
                .concatMap(block -> memory.resize(
                                COPIES_OF_A_REQUEST * ((long) framing.heldBytes() + block.remaining()),
                                0,
                                Runnable::run)
                        .then(offLoop(() -> {
                            byte[] bytes = new byte[block.remaining()];
                            block.get(bytes);
                            return framing.read(bytes);
                        })))
                .concatWith(offLoop(framing::finish));
    }

    private static <T> Mono<T> offLoop(Supplier<T> step) {
        return Mono.fromSupplier(step).subscribeOn(Schedulers.boundedElastic());
    }

    /** A request in a batch may be as large as one by itself, if the heap has room for its copies. */
    private long maxRequestBytes() {
        return Math.min(
                config.current().settings().maxRequestSize().toBytes(),
                parseMemory.bounds().perKeyBytes() / COPIES_OF_A_REQUEST - Spool.BLOCK_BYTES);
    }
}
