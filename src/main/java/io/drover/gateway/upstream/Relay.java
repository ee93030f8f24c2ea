package io.drover.gateway.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.Wire;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Faults;
import io.drover.gateway.heap.HeapBudgets;
import io.drover.resilience.QuotaHeaders;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.util.AttributeKey;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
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
 * One request to a provider, and the single subscription to its reply. Bytes are copied to the heap as they come, so
 * no pooled buffer outlives a callback. Ending the attempt, for any reason, closes it.
 */
public final class Relay extends BaseSubscriber<ByteBuf> {
    private static final AttributeKey<Boolean> USED = AttributeKey.valueOf(Relay.class, "used");
    private static final List<String> PASSED_BACK = List.of("request-id", "x-request-id", "x-codex-turn-state");

    /** A connection that the provider had already closed fails within a round trip. */
    private static final Duration STALE_WITHIN = Duration.ofSeconds(1);

    /** How long the end of the body may trail the terminal event, if the connection is to be used again. */
    private static final Duration DRAIN = Duration.ofSeconds(1);

    /** How long the id of a background response is waited for, once nobody wants the response any more. */
    private static final Duration AWAIT_ID = Duration.ofSeconds(30);

    private final Attempt attempt;
    private final MonoSink<Void> ready;
    private final Clock clock;
    private final Watchdog watchdog;
    private final ReplyRoom room;
    private final ReplyWatch watch;
    private @Nullable ReplyReader reader;
    private @Nullable Disposable drain;
    private @Nullable Channel channel;
    private @Nullable HttpClient client;
    private boolean mustCancel;
    private boolean paused;
    private boolean finishing;
    private boolean connected;
    private boolean reused;

    public Relay(Attempt attempt, MonoSink<Void> ready, Clock clock, HeapBudgets budgets) {
        this.room = new ReplyRoom(budgets, attempt.call(), () -> step(this::resume), error -> fail(Faults.of(error)));
        this.attempt = attempt;
        this.ready = ready;
        this.clock = clock;
        this.watchdog = new Watchdog(attempt, this::fail);
        this.watch = Wire.of(attempt.request().dialect())
                .watch(attempt.request().outline().output().choices());
    }

    public void begin(HttpClient client) {
        this.client = client;
        attempt.watch(watch);
        attempt.onEnd(this::close);
        watchdog.start();
        client.post()
                .uri(attempt.request().url())
                .send(this::send)
                .response(this::receive)
                .subscribe(this);
    }

    /** Stops reading from the provider, or goes on. Asking for pieces one by one would cost two system calls for each. */
    void pause(boolean forCaller) {
        boolean pause = (forCaller || room.isWaiting()) && !finishing && !attempt.isEnded();
        if (paused || pause) {
            paused = pause;
            requireNonNull(channel).config().setAutoRead(!pause);
        }
    }

    /**
     * The reader has so many bytes in memory, and expects so many more. Returns false if it must wait for room, in which
     * case {@link #pause} stops reading until the reader is told that it has resumed.
     */
    boolean holds(long bytes, long expected) {
        room.need(bytes, expected);
        return !room.isWaiting();
    }

    /** The reader has the whole reply. Runs {@code last} once there is room for so many bytes, whatever the connection does. */
    void finish(long bytes, Runnable last) {
        finishing = true;
        pause(false);
        watchdog.paused();
        room.finish(bytes, () -> step(last));
    }

    /** Runs {@code work} once there is room for what it makes and drops. */
    void unpack(long cost, Runnable work) {
        room.unpack(cost, () -> step(work));
    }

    private void resume() {
        pause(false);
        requireNonNull(reader).resumed();
    }

    /** The attempt has a reply that is worth sending. */
    void ready() {
        ready.success();
    }

    private Publisher<Void> send(HttpClientRequest request, NettyOutbound out) {
        if (attempt.isEnded()) {
            return Mono.error(requireNonNull(attempt.failure()));
        }
        out.withConnection(connection -> {
            channel = connection.channel();
            Channel socket = requireNonNullElse(connection.channel().parent(), connection.channel());
            reused = socket.attr(USED).getAndSet(true) != null;
            if (!reused && channel instanceof Http2StreamChannel) {
                widenWindow(socket);
            }
        });
        connected = true;
        watchdog.connected();
        attempt.mayBeCharged(true);
        request.requestHeaders().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
        attempt.headers().forEach(request.requestHeaders()::set);
        return out.send(
                Mono.just(Unpooled.wrappedBuffer(attempt.request().body().toArray(ByteBuffer[]::new))));
    }

    /** An HTTP/2 connection's window begins as small as one stream's, so one paused stream would stop all the others. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static void widenWindow(Channel socket) {
        socket.writeAndFlush(new DefaultHttp2WindowUpdateFrame(1 << 30));
    }

    private Publisher<ByteBuf> receive(HttpClientResponse response, ByteBufFlux body) {
        var head = response.responseHeaders();
        int status = response.status().code();
        boolean accepted = status / 100 == 2;
        attempt.replyHead(head);
        attempt.mayBeCharged(accepted);
        for (String name : PASSED_BACK) {
            String value = head.get(name);
            if (value != null) {
                attempt.replyHeaders().put(name, value);
            }
        }
        reader = accepted && attempt.call().outline().stream()
                ? new StreamReader(this, attempt, watch, watchdog)
                : new WholeReader(
                        this,
                        attempt,
                        watch,
                        status,
                        head.getInt(HttpHeaderNames.CONTENT_LENGTH, -1),
                        accepted ? null : new QuotaHeaders(head::get, clock.instant()).retryAfter());
        return body;
    }

    @Override
    protected void hookOnNext(ByteBuf piece) {
        if (mustCancel) {
            requireNonNull(reader).skim(ByteBufUtil.getBytes(piece));
            cancelOnceNamed();
        } else if (!finishing) {
            step(() -> requireNonNull(reader).read(ByteBufUtil.getBytes(piece)));
        }
    }

    @Override
    protected void hookOnComplete() {
        if (!finishing) {
            step(() -> requireNonNull(reader).end());
        }
    }

    @Override
    protected void hookOnError(Throwable error) {
        attempt.call().onLoop(() -> {
            if (!finishing) {
                fail(failureOf(error));
            }
        });
    }

    @Override
    protected void hookFinally(SignalType type) {
        if (drain != null) {
            drain.dispose();
        }
        if (mustCancel && attempt.mayBeCharged()) {
            BackgroundCanceller.warn(attempt.call().id(), attempt.target().provider());
        }
    }

    private void step(Runnable work) {
        try {
            if (!attempt.isEnded()) {
                work.run();
            }
        } catch (JacksonException e) {
            fail(Failure.BAD_REPLY.because("Its reply does not have the shape of its dialect."));
        } catch (RuntimeException e) {
            fail(Faults.of(e));
        }
    }

    private CallFailure failureOf(Throwable error) {
        if (error instanceof PoolAcquireTimeoutException || error instanceof PoolAcquirePendingLimitException) {
            return Failure.POOL_FULL.because("All of its max-connections are in use.");
        }
        if (!connected) {
            return Failure.UNREACHABLE.because(ConnectFaults.inWords(error));
        }
        if (reused && reader == null && attempt.elapsedNanos() < STALE_WITHIN.toNanos()) {
            attempt.mayBeCharged(false);
            return Failure.STALE_CONNECTION.because("It had closed the connection.");
        }
        return Failure.DROPPED.because("The connection to the provider was lost.");
    }

    private void fail(CallFailure cause) {
        if (attempt.isEnded()) {
            return;
        }
        CallFailure failure = cause.reworded(attempt.target().provider()::redact);
        attempt.end(failure);
        if (reader != null) {
            reader.abort(failure);
        }
        if (!attempt.hasReply()) {
            ready.error(failure);
        }
    }

    private void close() {
        watchdog.stop();
        pause(false);
        if (attempt.failure() != null) {
            room.release();
            mustCancel =
                    attempt.request().outline().background() && (attempt.mayBeCharged() || watch.storedId() != null);
            if (mustCancel) {
                drain = attempt.call().after(AWAIT_ID, this::dispose);
                cancelOnceNamed();
            } else {
                dispose();
            }
        } else if (!isDisposed()) {
            drain = attempt.call().after(DRAIN, this::dispose);
        }
    }

    /** A background response is cancelled by its id, which comes with the stream's first event. */
    private void cancelOnceNamed() {
        String id = watch.storedId();
        if (id != null) {
            mustCancel = false;
            requireNonNull(drain).dispose();
            dispose();
            BackgroundCanceller.cancel(attempt, id, requireNonNull(client));
        }
    }
}
