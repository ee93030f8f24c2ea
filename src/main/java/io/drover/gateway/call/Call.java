package io.drover.gateway.call;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.common.CallFailure;
import io.drover.common.Ids;
import io.drover.common.Operation;
import io.drover.config.ConfigSnapshot;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.ledger.Bill;
import io.drover.ledger.CallRecord;
import io.drover.model.ResilienceSettings;
import io.drover.routing.RoutePlan;
import io.netty.channel.Channel;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/** One request of a caller, from its first byte to its last. Each filter adds what it has found out. */
public final class Call extends ServerWebExchangeDecorator {
    public static final String MODEL_HEADER = "x-drover-model";
    public static final String PROVIDER_HEADER = "x-drover-provider";
    public static final String TASK_HEADER = "x-drover-task";
    public static final String CACHE_HEADER = "x-drover-cache";

    private static final byte[] DROPPED = {};

    private final String id;
    private final long startNanos = System.nanoTime();
    private final Instant startedAt;
    private final ConfigSnapshot snapshot;
    private final Endpoint endpoint;
    private final Channel channel;
    private final CallHeaders headers;
    private final List<Attempt> attempts = new ArrayList<>(2);
    private final Map<String, String> replyHeaders = new LinkedHashMap<>();
    private final CleanupStack bodyCleanup = new CleanupStack();
    private final CleanupStack cleanup = new CleanupStack();
    private final CleanupStack replyCleanup = new CleanupStack();
    private final Sinks.Empty<Void> recorded = Sinks.unsafe().empty();

    private List<ClientKey> keys = List.of();
    private List<Payer> payers = List.of();
    private boolean lostTarget;
    private byte[] body = DROPPED;
    private @Nullable RequestSummary outline;
    private long heldTokens;
    private @Nullable RoutePlan plan;
    private Runnable onDelay = () -> {};
    private int priority;
    private boolean queued;
    private @Nullable Attempt winner;
    private @Nullable Reply reply;
    private long firstContentNanos;
    private @Nullable CallFailure failure;
    private String traceparent;

    public Call(ServerWebExchange exchange, Endpoint endpoint, ConfigSnapshot snapshot, Instant startedAt) {
        super(exchange);
        this.endpoint = endpoint;
        this.snapshot = snapshot;
        this.startedAt = startedAt;
        this.id = Ids.next(CallRecord.ID_PREFIX, startedAt);
        this.channel = ServerHttpRequestDecorator.<Connection>getNativeRequest(exchange.getRequest())
                .channel();
        this.headers = new CallHeaders(exchange.getRequest().getHeaders());
        this.traceparent = headers.traceparent();
        if (exchange instanceof InternalCall internalCall) {
            internalCall.runsAs(this);
        }
    }

    /** Absent for a call that came over the wire. */
    public @Nullable InternalCall errand() {
        return getDelegate() instanceof InternalCall internalCall ? internalCall : null;
    }

    public String id() {
        return id;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    public ConfigSnapshot snapshot() {
        return snapshot;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public CallHeaders headers() {
        return headers;
    }

    public Channel channel() {
        return channel;
    }

    /** Runs {@code task} on this call's event loop: now if this is it, else soon. */
    public void onLoop(Runnable task) {
        if (channel.eventLoop().inEventLoop()) {
            task.run();
        } else {
            channel.eventLoop().execute(task);
        }
    }

    /** Waits for a lease that may come on another thread. It reaches {@code owner} on this call's event loop even if the caller has hung up meanwhile, so that it is given back. */
    public <T> Mono<Void> acquire(Mono<T> lease, Consumer<T> owner) {
        return Mono.create(done -> lease.subscribe(
                granted -> onLoop(() -> {
                    owner.accept(granted);
                    done.success();
                }),
                refusal -> onLoop(() -> done.error(refusal))));
    }

    /** Brings the outcome of work on another thread back to this call's event loop. */
    public <T> Mono<T> resume(Mono<T> work) {
        return work.publishOn(Schedulers.fromExecutor(this::onLoop));
    }

    /** Runs {@code task} on this call's event loop later, unless the result is disposed of first. */
    public Disposable after(Duration delay, Runnable task) {
        Future<?> timer = channel.eventLoop().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    /** Closes the connection of a caller who has stopped reading, unless the result is disposed of within idle-timeout. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Disposable awaitReader() {
        return after(resilience().idleTimeout(), channel::close);
    }

    /** The keys that the caller gave, the one to be charged first. Empty until they have been checked. */
    public List<ClientKey> keys() {
        return keys;
    }

    public ClientKey key() {
        return keys.get(0);
    }

    public void keys(List<ClientKey> keys) {
        this.keys = keys;
        this.payers = key().payers(snapshot.access());
    }

    public void chargeTo(ClientKey key) {
        if (!key.id().equals(key().id())) {
            keys(Stream.concat(Stream.of(key), keys.stream()).distinct().toList());
        }
    }

    /** The key that is charged, and then its team. Empty until the keys have been checked. */
    public List<Payer> payers() {
        return payers;
    }

    /** Providers charge nothing for counting tokens. */
    public boolean isFree() {
        return endpoint.operation() == Operation.COUNT_TOKENS;
    }

    public boolean hasBudget() {
        return !isFree() && Payer.anyHasBudget(payers);
    }

    /** The day in UTC to which it is charged. */
    public LocalDate day() {
        return LocalDate.ofInstant(startedAt, UTC);
    }

    public byte[] body() {
        return body;
    }

    public boolean isRead() {
        return outline != null;
    }

    public RequestSummary outline() {
        return requireNonNull(outline);
    }

    public void read(byte[] body) {
        RequestSummary scanned = RequestScanner.scan(endpoint, body);
        heldTokens = outline == null ? scanned.inputTokens() : heldTokens;
        this.outline = scanned;
        this.body = body;
    }

    /** What it holds of its payers' tpm: the estimate of the input as the caller sent it, and what was added since. */
    public long heldTokens() {
        return heldTokens;
    }

    public void heldMoreTokens(long tokens) {
        heldTokens += tokens;
    }

    /** Empty if the call belongs to none. */
    public String session() {
        return headers.sessionOr(outline == null ? null : outline.cacheKey());
    }

    public @Nullable RoutePlan plan() {
        return plan;
    }

    public void plan(RoutePlan plan, int priority) {
        this.plan = plan;
        this.priority = priority;
        expectDelay();
    }

    /** From here on the call may take a while, so a stream needs keeping alive. */
    public void expectDelay() {
        onDelay.run();
    }

    public void onDelay(Runnable step) {
        onDelay = step;
    }

    public int priority() {
        return priority;
    }

    /** That of the model that was asked for, which sets the bounds of the whole call. */
    public ResilienceSettings resilience() {
        return plan == null ? snapshot.resilience() : plan.model().resilience();
    }

    public Duration timeLeft() {
        return resilience().totalTimeout().minusNanos(elapsedNanos());
    }

    public boolean isQueued() {
        return queued;
    }

    public void queued(boolean queued) {
        this.queued = queued;
    }

    /** Those that went to a provider. */
    public List<Attempt> attempts() {
        return attempts;
    }

    public Bill bill() {
        return Bill.sum(attempts, Attempt::bill);
    }

    /** Whether a target has failed it, or was out of service. */
    public boolean hasLostTarget() {
        return lostTarget;
    }

    public void lostTarget() {
        lostTarget = true;
    }

    public @Nullable Attempt winner() {
        return winner;
    }

    public Reply reply() {
        return requireNonNull(reply);
    }

    /** Puts the same reply, watched on its way, in place of the plain one. */
    public void reply(Reply watched) {
        reply = watched;
    }

    /** From here on no other target is tried, so a long stream need not keep its request in memory. */
    public void answeredBy(Attempt attempt) {
        winner = attempt;
        replyHeaders.putAll(attempt.replyHeaders());
        replyHeaders.put(MODEL_HEADER, attempt.target().model().name());
        replyHeaders.put(PROVIDER_HEADER, attempt.target().provider().name());
        answer(attempt.reply());
    }

    /** For the caller. */
    public Map<String, String> replyHeaders() {
        return replyHeaders;
    }

    public void answer(Reply reply) {
        this.reply = reply;
        firstContentNanos = reply instanceof Reply.Streamed ? elapsedNanos() : 0;
        dropBody();
    }

    public long firstContentNanos() {
        return firstContentNanos;
    }

    public @Nullable CallFailure failure() {
        return failure;
    }

    /** The first failure stands. */
    public void fail(CallFailure failure) {
        this.failure = requireNonNullElse(this.failure, failure);
    }

    /** What providers are sent; empty if the call is not traced. */
    public String traceparent() {
        return traceparent;
    }

    public void traceparent(String traceparent) {
        this.traceparent = traceparent;
    }

    public void onBodyDropped(Runnable step) {
        bodyCleanup.add(step);
    }

    /** Registers a permit, lease or connection, to be given back however the call ends. */
    public void onRelease(Runnable step) {
        cleanup.add(step);
    }

    /** For what is needed until the reply's last byte has been written. */
    public void onClose(Runnable step) {
        replyCleanup.add(step);
    }

    public void close() {
        release();
        replyCleanup.run();
    }

    private void release() {
        dropBody();
        cleanup.run();
    }

    /** Releases the call, and completes once it is in the journal. A caller is told that it has ended only then. */
    public Mono<Void> settle() {
        release();
        return recorded.asMono();
    }

    public void markRecorded() {
        recorded.tryEmitEmpty();
    }

    private void dropBody() {
        body = DROPPED;
        attempts.forEach(Attempt::dropRequestBody);
        bodyCleanup.run();
    }
}
