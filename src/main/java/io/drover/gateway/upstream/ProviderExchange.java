package io.drover.gateway.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.ReplyScanner;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.body.Http2Windows;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.gateway.call.CallFailureMapper;
import io.drover.gateway.upload.StreamedBody;
import io.drover.resilience.ProviderRateLimitParser;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.util.AttributeKey;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.SignalType;
import reactor.netty.ByteBufFlux;
import reactor.netty.NettyOutbound;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.internal.shaded.reactor.pool.PoolAcquirePendingLimitException;
import reactor.netty.internal.shaded.reactor.pool.PoolAcquireTimeoutException;
import tools.jackson.core.JacksonException;

/**
 * Sends one request to a provider, and is the only subscriber to its reply. Bytes are copied to the heap as they
 * arrive, so no pooled buffer outlives a callback. The exchange closes when its attempt ends, whatever the reason.
 */
public final class ProviderExchange extends BaseSubscriber<ByteBuf> {
    private static final AttributeKey<Boolean> CONNECTION_USED = AttributeKey.valueOf(ProviderExchange.class, "used");

    /** A connection that the provider had already closed fails within a round trip. */
    private static final Duration STALE_CONNECTION_WINDOW = Duration.ofSeconds(1);

    /** How long to wait for the end of the body after the terminal event, so that the connection can be reused. */
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(1);

    /** How long to wait for the id of a background response that must be cancelled. */
    private static final Duration RESPONSE_ID_TIMEOUT = Duration.ofSeconds(30);

    private final Attempt attempt;
    private final MonoSink<Void> replyReady;
    private final Clock clock;
    private final AttemptTimeouts timeouts;
    private final ReplyMemoryCharge memory;
    private final ReplyScanner scanner;
    private @Nullable ReplyReader reader;
    private @Nullable Disposable disposeTimer;
    private @Nullable Channel channel;
    private @Nullable HttpClient client;
    private boolean mustCancelBackground;
    private boolean paused;
    private boolean finishing;
    private boolean connected;
    private boolean reused;

    public ProviderExchange(Attempt attempt, MonoSink<Void> replyReady, Clock clock, HeapBudgets heapBudgets) {
        this.memory = new ReplyMemoryCharge(
                heapBudgets,
                attempt.call(),
                () -> runGuarded(this::resume),
                error -> fail(CallFailureMapper.of(error)));
        this.attempt = attempt;
        this.replyReady = replyReady;
        this.clock = clock;
        this.timeouts = new AttemptTimeouts(attempt, this::fail);
        this.scanner = attempt.meter().scanner();
    }

    public void start(HttpClient client) {
        this.client = client;
        if (!attempt.call().traceparent().isEmpty()) {
            scanner.keepResponseId();
        }
        attempt.progress().setScanner(scanner);
        attempt.onEnd(this::close);
        timeouts.start();
        client.post()
                .uri(attempt.request().url())
                .send(this::send)
                .response(this::receive)
                .subscribe(this);
    }

    /**
     * Pauses or resumes reading from the provider. This switches auto-read, because requesting buffers one by one would
     * cost two system calls for each.
     */
    void updateReading(boolean callerIsBehind) {
        boolean pause = (callerIsBehind || memory.isWaiting()) && !finishing && !attempt.isEnded();
        if (paused || pause) {
            paused = pause;
            requireNonNull(channel).config().setAutoRead(!pause);
        }
    }

    /**
     * Charges the bytes that the reader holds. Returns false if the reader must wait for memory, in which case
     * {@link #updateReading} pauses the connection until {@link ReplyReader#onResumed} is called.
     *
     * @param expected how many more bytes the reader expects to need
     */
    boolean chargeMemory(long bytes, long expected) {
        memory.resize(bytes, expected);
        return !memory.isWaiting();
    }

    /**
     * Marks the reply as fully received, and runs {@code lastStep} once {@code bytes} of memory are reserved. Anything
     * that happens on the connection from here on is ignored.
     */
    void finish(long bytes, Runnable lastStep) {
        finishing = true;
        updateReading(false);
        timeouts.onPaused();
        memory.finish(bytes, () -> runGuarded(lastStep));
    }

    /** Runs {@code work} once {@code cost} bytes are reserved for its temporary copies and trees. */
    void withParseMemory(long cost, Runnable work) {
        memory.withParseMemory(cost, () -> runGuarded(work));
    }

    private void resume() {
        updateReading(false);
        requireNonNull(reader).onResumed();
    }

    /** Tells the filters that the attempt has a whole reply or the first content of a stream. */
    void signalReplyReady() {
        replyReady.success();
    }

    private Publisher<Void> send(HttpClientRequest request, NettyOutbound out) {
        AttemptOutcome outcome = attempt.outcome();
        if (outcome != null) {
            return Mono.error(requireNonNull(outcome.failure()));
        }
        out.withConnection(connection -> {
            channel = connection.channel();
            Channel socket = requireNonNullElse(connection.channel().parent(), connection.channel());
            reused = socket.attr(CONNECTION_USED).getAndSet(true) != null;
            if (!reused) {
                Http2Windows.widenFor(connection.channel());
            }
        });
        connected = true;
        timeouts.onConnected();
        attempt.progress().setChargeable(true);
        request.requestHeaders().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
        attempt.providerHeaders().forEach(request.requestHeaders()::set);
        StreamedBody streamed = attempt.request().streamedBody();
        if (streamed != null) {
            request.requestHeaders()
                    .remove(HttpHeaderNames.TRANSFER_ENCODING)
                    .set(HttpHeaderNames.CONTENT_TYPE, streamed.contentType())
                    .set(HttpHeaderNames.CONTENT_LENGTH, streamed.length());
            // A provider does no work on a form until it has all of it.
            attempt.progress().setChargeable(false);
            return attempt.call()
                    .scope()
                    .resume(Mono.from(streamed.writeTo(out)))
                    .doOnSuccess(sent -> {
                        if (reader == null) {
                            attempt.progress().setChargeable(true);
                        }
                    });
        }
        return out.send(
                Mono.just(Unpooled.wrappedBuffer(attempt.request().body().toArray(ByteBuffer[]::new))));
    }

    private Publisher<ByteBuf> receive(HttpClientResponse response, ByteBufFlux body) {
        var headers = response.responseHeaders();
        int status = response.status().code();
        boolean accepted = status / 100 == 2;
        attempt.progress().receiveHeaders(status, headers);
        scanner.onHeaders(headers::get);
        attempt.progress().setChargeable(accepted);

        boolean streams =
                (attempt.call().summary().stream() && !scanner.isWholeReply()) || scanner.binaryType() != null;
        reader = accepted && streams
                ? new StreamReplyReader(this, attempt, scanner, timeouts, headers.get(HttpHeaderNames.CONTENT_TYPE))
                : new WholeReplyReader(
                        this,
                        attempt,
                        scanner,
                        status,
                        headers,
                        accepted ? null : new ProviderRateLimitParser(headers::get, clock.instant()).retryAfter());
        return body;
    }

    @Override
    protected void hookOnNext(ByteBuf buffer) {
        if (mustCancelBackground) {
            requireNonNull(reader).scanAfterEnd(ByteBufUtil.getBytes(buffer));
            cancelBackgroundIfIdKnown();
        } else if (!finishing) {
            runGuarded(() -> requireNonNull(reader).read(ByteBufUtil.getBytes(buffer)));
        }
    }

    @Override
    protected void hookOnComplete() {
        if (!finishing) {
            runGuarded(() -> requireNonNull(reader).end());
        }
    }

    @Override
    protected void hookOnError(Throwable error) {
        attempt.call().scope().execute(() -> {
            if (!finishing) {
                fail(failureOf(error));
            }
        });
    }

    @Override
    protected void hookFinally(SignalType type) {
        if (disposeTimer != null) {
            disposeTimer.dispose();
        }
        if (mustCancelBackground && attempt.progress().isChargeable()) {
            BackgroundResponseCanceller.logNotCancelled(
                    attempt.call().id(), attempt.target().provider());
        }
    }

    private void runGuarded(Runnable work) {
        try {
            if (!attempt.isEnded()) {
                work.run();
            }
        } catch (JacksonException e) {
            fail(FailureKind.BAD_REPLY.because("Its reply does not have the shape of its dialect."));
        } catch (RuntimeException e) {
            fail(CallFailureMapper.of(e));
        }
    }

    private CallFailure failureOf(Throwable error) {
        if (error instanceof PoolAcquireTimeoutException || error instanceof PoolAcquirePendingLimitException) {
            return FailureKind.POOL_FULL.because("All of its max-connections are in use.");
        }
        if (!connected) {
            return FailureKind.UNREACHABLE.because(ConnectErrorMessages.describe(error));
        }
        if (reused && reader == null && attempt.elapsedNanos() < STALE_CONNECTION_WINDOW.toNanos()) {
            attempt.progress().setChargeable(false);
            return FailureKind.STALE_CONNECTION.because("It had closed the connection.");
        }
        return FailureKind.DROPPED.because("The connection to the provider was lost.");
    }

    private void fail(CallFailure cause) {
        if (attempt.isEnded()) {
            return;
        }
        CallFailure failure = cause.mapText(attempt::redact);
        attempt.end(failure);
        if (reader != null) {
            reader.abort(failure);
        }
        if (!attempt.progress().hasReply()) {
            replyReady.error(failure);
        }
    }

    private void close(AttemptOutcome outcome) {
        timeouts.stop();
        updateReading(false);
        if (outcome.failure() != null) {
            memory.release();
            mustCancelBackground = attempt.request().summary().background()
                    && (attempt.progress().isChargeable() || scanner.storedId() != null);
            if (mustCancelBackground) {
                disposeTimer = attempt.call().scope().schedule(RESPONSE_ID_TIMEOUT, this::dispose);
                cancelBackgroundIfIdKnown();
            } else {
                dispose();
            }
        } else if (!isDisposed()) {
            disposeTimer = attempt.call().scope().schedule(DRAIN_TIMEOUT, this::dispose);
        }
    }

    /** A background response is cancelled by its id, which comes with the stream's first event. */
    private void cancelBackgroundIfIdKnown() {
        String id = scanner.storedId();
        if (id != null) {
            mustCancelBackground = false;
            requireNonNull(disposeTimer).dispose();
            dispose();
            BackgroundResponseCanceller.cancel(attempt, id, requireNonNull(client));
        }
    }
}
