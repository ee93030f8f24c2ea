package io.drover.gateway;

import io.drover.catalog.Settings;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.dialect.RequestScanner;
import io.drover.limits.ByteBudget;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;

/** One request body on its way in. */
final class Upload extends BaseSubscriber<ByteBuf> {
    private static final byte[] NOTHING = {};

    private final ServerHttpRequest request;
    private final ByteBudget inFlight;
    private final Settings settings;
    private final long mostBytes;
    private final Sinks.One<byte[]> result = Sinks.unsafe().one();
    private byte[] body = NOTHING;
    private int size;
    private long held;
    private @Nullable Future<?> deadline;

    /** @param mostBytes the route's own limit, which holds where it is below max-request-size */
    Upload(ServerHttpRequest request, Settings settings, long mostBytes, ByteBudget inFlight) {
        this.mostBytes = mostBytes;
        this.request = request;
        this.settings = settings;
        this.inFlight = inFlight;
    }

    static void hold(ByteBudget inFlight, long bytes, Settings settings) {
        if (!inFlight.tryHold(bytes, settings.bytesInFlightLimit())) {
            throw Failure.OVERLOADED.because(
                    "Drover holds as many request bytes as max-bytes-in-flight allows. Try again shortly.");
        }
    }

    /** To be called once, when nothing needs the bytes any more. */
    void release() {
        dispose();
        inFlight.release(held);
    }

    Mono<byte[]> bytes() {
        String encoding = request.getHeaders().getFirst(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw Failure.BAD_REQUEST.because(
                    "Compressed request bodies are not read. Send it without Content-Encoding.");
        }
        makeRoom(request.getHeaders().getContentLength(), 0);
        deadline = ServerHttpRequestDecorator.<Connection>getNativeRequest(request)
                .channel()
                .eventLoop()
                .schedule(
                        () -> {
                            dispose();
                            result.tryEmitError(
                                    Failure.SLOW_UPLOAD.because("The body did not arrive within upload-timeout."));
                        },
                        settings.uploadTimeout().toMillis(),
                        TimeUnit.MILLISECONDS);
        ServerHttpRequestDecorator.<HttpServerRequest>getNativeRequest(request)
                .receive()
                .subscribe(this);
        // Handed over and forgotten, since whatever refers to the array keeps it in memory for the length of a stream.
        return result.asMono().map(done -> {
            byte[] whole = size == body.length ? body : Arrays.copyOf(body, size);
            body = NOTHING;
            return RequestScanner.withoutBom(whole);
        });
    }

    @Override
    protected void hookOnNext(ByteBuf piece) {
        int length = piece.readableBytes();
        makeRoom((long) size + length, size / 2);
        piece.readBytes(body, size, length);
        size += length;
    }

    @Override
    protected void hookOnComplete() {
        result.tryEmitValue(NOTHING);
    }

    @Override
    protected void hookOnError(Throwable error) {
        result.tryEmitError(
                error instanceof CallFailure ? error : Failure.CANCELLED.because("The body was cut short."));
    }

    @Override
    protected void hookFinally(SignalType type) {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void makeRoom(long needed, long spare) {
        if (needed <= body.length) {
            return;
        }
        long limit = Math.min(mostBytes, settings.maxRequestSize().toBytes());
        if (needed > limit) {
            String named = limit == mostBytes ? "this route's limit" : "max-request-size";
            throw Failure.TOO_LARGE.because("The body is larger than " + named + ", which is " + limit + " bytes.");
        }
        long capacity = Math.min(limit, needed + spare);
        hold(inFlight, capacity - held, settings);
        held = capacity;
        body = Arrays.copyOf(body, (int) capacity);
    }
}
