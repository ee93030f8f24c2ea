package io.drover.gateway.body;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.Settings;
import io.drover.dialect.scan.RequestScanner;
import io.drover.gateway.call.RequestChannels;
import io.drover.limits.MemoryBudget;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Receives one request body and charges its bytes to a memory budget as they arrive. Reading from the caller pauses
 * while no memory is available.
 */
public final class RequestBodySubscriber extends BaseSubscriber<DataBuffer> {

    /**
     * An array for all of a body saves joining its pieces. It is not charged before the bytes arrive, so only a few bodies of
     * moderate size may have one at once.
     */
    private static final Semaphore PREALLOCATION_PERMITS = new Semaphore(32);

    private static final long MAX_PREALLOCATED_BYTES = 256 * 1024;

    private final ServerHttpRequest request;
    private final String keyId;
    private final Channel channel;
    private final MemoryBudget budget;
    private final MemoryBudget.Hold hold;
    private final Settings settings;
    private final long routeMaxBytes;
    private final ContentEncoding encoding;
    private final long declaredBytes;
    private final ByteAccumulator body = new ByteAccumulator();
    private final Sinks.Empty<Void> arrived = Sinks.unsafe().empty();

    /** The wait for memory, or the inflating of the body. */
    private final Disposable.Swap pendingStep = Disposables.swap();

    private @Nullable Future<?> deadline;
    private @Nullable DataBuffer pendingBuffer;
    private boolean evictable;
    private boolean hasPreallocationPermit;
    private boolean complete;

    /** @param routeMaxBytes the route's own limit, which applies if it is below {@code max-request-size} */
    RequestBodySubscriber(
            ServerHttpRequest request, String keyId, Settings settings, long routeMaxBytes, MemoryBudget budget) {
        this.request = request;
        this.keyId = keyId;
        this.channel = RequestChannels.of(request);
        this.encoding = ContentEncoding.of(request.getHeaders());
        this.declaredBytes = ContentEncoding.declaredSize(request.getHeaders());
        this.routeMaxBytes = routeMaxBytes;
        this.settings = settings;
        this.budget = budget;
        this.hold = budget.open(keyId);
    }

    /** Releases the body's memory. Call this once nothing needs the bytes any more. */
    public void release() {
        dispose();
        hold.close();
        runOnEventLoop(this::discard);
    }

    /** Starts to read the body, and returns its bytes, inflated if need be, once all of them have arrived. */
    public Mono<byte[]> read() {
        checkSize(request.getHeaders().getContentLength());
        deadline = channel.eventLoop()
                .schedule(
                        () -> fail(FailureKind.SLOW_UPLOAD.because("The body did not arrive within upload-timeout.")),
                        settings.uploadTimeout().toMillis(),
                        TimeUnit.MILLISECONDS);
        Flux<DataBuffer> pieces = request.getBody();
        if (request instanceof ServerHttpRequestDecorator) {
            // A user's Gateway filter supplies this body, and may do so on any thread.
            pieces = pieces.publishOn(Schedulers.fromExecutor(channel.eventLoop()), 1)
                    .doOnDiscard(DataBuffer.class, DataBufferUtils::release);
        }
        pieces.subscribe(this);
        // No reference to the array is kept here, because it would hold the body in memory for the length of a stream.
        return arrived.asMono().then(Mono.fromSupplier(() -> RequestScanner.withoutBom(body.take())));
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(DataBuffer buffer) {
        try {
            charge(buffer);
        } finally {
            DataBufferUtils.release(buffer);
        }
    }

    private void charge(DataBuffer buffer) {
        long size = body.size() + buffer.readableByteCount();
        checkSize(size);
        long expected = declaredBytes >= 0 ? declaredBytes - size : MemoryBudget.UNKNOWN_SIZE;
        if (size != declaredBytes && !evictable) {
            evictable = true;
            hold.onEviction(() -> runOnEventLoop(() -> fail(budget.refusal())));
        }
        if (hold.tryResize(size, expected)) {
            append(buffer);
            request(1);
            return;
        }
        pendingBuffer = DataBufferUtils.retain(buffer);
        Http2Windows.widenFor(channel);
        pendingStep.replace(hold.resize(size, expected, channel.eventLoop()).subscribe(null, this::fail, this::resume));
    }

    @Override
    protected void hookOnComplete() {
        complete = true;
        if (pendingBuffer == null) {
            finish();
        }
    }

    @Override
    protected void hookOnError(Throwable error) {
        fail(error instanceof CallFailure ? error : FailureKind.CANCELLED.because("The body was cut short."));
    }

    @Override
    protected void hookFinally(SignalType type) {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void resume() {
        if (pendingBuffer == null) {
            return;
        }
        append(pendingBuffer);
        DataBufferUtils.release(pendingBuffer);
        pendingBuffer = null;
        if (complete) {
            finish();
        } else {
            request(1);
        }
    }

    private void append(DataBuffer buffer) {
        long size = body.size() + buffer.readableByteCount();
        if (!hasPreallocationPermit
                && size < declaredBytes
                && declaredBytes <= MAX_PREALLOCATED_BYTES
                && PREALLOCATION_PERMITS.tryAcquire()) {
            hasPreallocationPermit = true;
            body.makeRoomFor((int) declaredBytes);
        }
        try (DataBuffer.ByteBufferIterator parts = buffer.readableByteBuffers()) {
            parts.forEachRemaining(body::add);
        }
    }

    private void releasePreallocationPermit() {
        if (hasPreallocationPermit) {
            hasPreallocationPermit = false;
            PREALLOCATION_PERMITS.release();
        }
    }

    private void finish() {
        releasePreallocationPermit();
        if (encoding == ContentEncoding.IDENTITY) {
            deliver();
        } else {
            pendingStep.replace(
                    inflate().subscribe(bytes -> body.add(ByteBuffer.wrap(bytes)), this::fail, this::deliver));
        }
    }

    /** The hold can still be evicted meanwhile, so that compressed bodies cannot all wait for each other's memory. */
    private Mono<byte[]> inflate() {
        CompressedBody compressed = new CompressedBody(keyId, encoding, body.take());
        Scheduler loop = Schedulers.fromExecutor(channel.eventLoop());
        return compressed
                .measure(maxBytes())
                .publishOn(loop)
                .doOnNext(this::checkSize)
                .flatMap(size -> hold.resize(Math.max(size, compressed.bytes().length), 0, channel.eventLoop())
                        .then(compressed.inflate(size)))
                .publishOn(loop);
    }

    private void deliver() {
        if (evictable) {
            hold.markFinished();
        }
        arrived.tryEmitEmpty();
    }

    private void fail(Throwable failure) {
        dispose();
        discard();
        arrived.tryEmitError(failure);
    }

    private void discard() {
        pendingStep.dispose();
        body.clear();
        releasePreallocationPermit();
        if (pendingBuffer != null) {
            DataBufferUtils.release(pendingBuffer);
            pendingBuffer = null;
        }
    }

    private void runOnEventLoop(Runnable task) {
        if (channel.eventLoop().inEventLoop()) {
            task.run();
        } else {
            channel.eventLoop().execute(task);
        }
    }

    private long maxBytes() {
        return Math.min(routeMaxBytes, settings.maxRequestSize().toBytes());
    }

    private void checkSize(long size) {
        if (size > maxBytes()) {
            String limitName = maxBytes() == routeMaxBytes ? "this route's limit" : "max-request-size";
            throw FailureKind.TOO_LARGE.because(
                    "The body is larger than " + limitName + ", which is " + maxBytes() + " bytes.");
        }
    }
}
