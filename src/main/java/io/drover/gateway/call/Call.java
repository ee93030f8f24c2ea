package io.drover.gateway.call;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.capture.CallContent;
import io.drover.common.Ids;
import io.drover.common.ReplyAttribution;
import io.drover.config.ConfigSnapshot;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.RequestSummary;
import io.drover.ledger.CallRecord;
import io.drover.model.ResilienceSettings;
import io.drover.resilience.Target;
import io.drover.routing.RoutePlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One request of a caller, from its first byte to its last. A call brings together its immutable {@link CallRequest}, its
 * {@link CallScope}, and the parts that the filters fill in: the caller, the body, the plan, the attempts and the response.
 */
public final class Call {
    private final String id;
    private final CallRequest request;
    private final ConfigSnapshot snapshot;
    private final Instant startedAt;
    private final String traceparent;
    private final CallScope scope;
    private final Caller caller;
    private final CallBody body;
    private final HeldKeyLimits heldLimits = new HeldKeyLimits();
    private final CallAttempts attempts = new CallAttempts();
    private final CallResponse response = new CallResponse();
    private @Nullable RoutePlan plan;
    private @Nullable ToolUse toolUse;
    private int priority;
    private long uploadNanos;
    private Mono<CallContent> content = Mono.empty();

    /** @param traceparent the value that providers are sent; empty if the call is not traced */
    public Call(CallRequest request, ConfigSnapshot snapshot, Instant startedAt, String traceparent) {
        this.id = Ids.next(CallRecord.ID_PREFIX, startedAt);
        this.request = request;
        this.snapshot = snapshot;
        this.startedAt = startedAt;
        this.traceparent = traceparent;
        this.scope = new CallScope(request.channel().eventLoop());
        this.caller = new Caller(snapshot.access());
        this.body = new CallBody(request.endpoint(), request.headers());
    }

    public String id() {
        return id;
    }

    public CallRequest request() {
        return request;
    }

    /** Returns the configuration that was in force when the call began. A reload does not change it. */
    public ConfigSnapshot snapshot() {
        return snapshot;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public String traceparent() {
        return traceparent;
    }

    public CallScope scope() {
        return scope;
    }

    public Caller caller() {
        return caller;
    }

    public CallBody body() {
        return body;
    }

    public HeldKeyLimits heldLimits() {
        return heldLimits;
    }

    public CallAttempts attempts() {
        return attempts;
    }

    public CallResponse response() {
        return response;
    }

    public Endpoint endpoint() {
        return request.endpoint();
    }

    public RequestSummary summary() {
        return body.summary();
    }

    /** Returns the day in UTC to which the call is charged. */
    public LocalDate day() {
        return LocalDate.ofInstant(startedAt, UTC);
    }

    public boolean isFree() {
        return endpoint().operation().isFree();
    }

    /**
     * Returns whether the call's prompt and reply may be kept. Of joined keys, one that captures is enough, so that a
     * caller cannot avoid capture by adding another key.
     */
    public boolean isCaptured() {
        for (ClientKey key : caller.keys()) {
            if (key.isCaptured(snapshot)) {
                return true;
            }
        }
        return false;
    }

    /** Emits the captured content after the call has ended, on any thread. It is empty if none is kept. */
    public Mono<CallContent> content() {
        return content;
    }

    public void setContent(Mono<CallContent> content) {
        this.content = content;
    }

    public boolean hasBudget() {
        return !isFree() && Payer.anyHasBudget(caller.payers());
    }

    /** Returns the id of the caller's session, or an empty string if the call belongs to none. */
    public String session() {
        return request.headers().sessionOr(body.isRead() ? summary().cacheKey() : null);
    }

    public AttributionHeaders attributionHeaders() {
        return new AttributionHeaders(request.http().getHeaders());
    }

    /** Returns the end user, or an empty string if the call names none. The body's counts once it has been read. */
    public String endUser() {
        return attributionHeaders()
                .userOr(
                        snapshot.settings().userHeaders(),
                        body.isRead() ? summary().endUser() : null);
    }

    /** Returns null until the targets have been selected, and for a reply from the cache. */
    public @Nullable RoutePlan plan() {
        return plan;
    }

    /** Returns null unless this is a call to an MCP tool. */
    public @Nullable ToolUse toolUse() {
        return toolUse;
    }

    public void setToolUse(ToolUse toolUse) {
        this.toolUse = toolUse;
    }

    public int priority() {
        return priority;
    }

    public void setPlan(RoutePlan plan, int priority) {
        this.plan = plan;
        this.priority = priority;
    }

    /** Replaces the targets of the plan, which the call must have. */
    public void setTargets(List<Target> targets) {
        RoutePlan planned = requireNonNull(plan);
        plan = new RoutePlan(planned.model(), targets, planned.choice());
    }

    /** Returns the settings of the model that was asked for, which bound the whole call with its fallbacks. */
    public ResilienceSettings resilience() {
        return plan == null ? snapshot.resilience() : plan.model().resilience();
    }

    /** Starts {@code total-timeout} now, because a large file may take longer than that to arrive. */
    public void markUploaded() {
        uploadNanos = scope.elapsedNanos();
    }

    public Duration timeLeft() {
        return resilience().totalTimeout().minusNanos(scope.elapsedNanos() - uploadNanos);
    }

    /** Answers the call with the reply of the attempt that won. */
    public void answer(Attempt winner) {
        attempts.setWinner(winner);
        Target target = winner.target();
        response.setAttribution(new ReplyAttribution(
                target.model().name(),
                target.provider().name(),
                winner.request().droppedFields()));
        answer(winner.progress().reply());
    }

    /** Answers the call. No other target is tried from here on, so the request's bytes are dropped. */
    public void answer(Reply reply) {
        response.setReply(reply, scope.elapsedNanos());
        dropRequestBytes();
    }

    /** Ends any attempt that still runs, and releases everything that the filters acquired. */
    public void release() {
        dropRequestBytes();
        scope.close();
    }

    private void dropRequestBytes() {
        attempts.sent().forEach(Attempt::dropRequestBytes);
        body.drop();
    }
}
