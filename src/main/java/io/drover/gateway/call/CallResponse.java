package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.ReplyAttribution;
import io.drover.ledger.CacheMiss;
import io.drover.model.TaskType;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * What a call's caller is to be told: the reply or the failure, and the facts about it. The reply headers and the ledger's
 * record are both derived from these facts.
 */
public final class CallResponse {

    /** Whether the reply came from the reply cache. */
    public enum CacheStatus {
        HIT("hit"),
        MISS("miss");

        private final String label;

        CacheStatus(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    private final GuardrailMatches guardrailMatches = new GuardrailMatches();
    private Runnable delayListener = () -> {};
    private @Nullable Reply reply;
    private @Nullable CallFailure failure;
    private @Nullable CacheMiss cacheMiss;
    private @Nullable ReplyAttribution attribution;
    private @Nullable TaskType task;
    private @Nullable CacheStatus cacheStatus;
    private @Nullable String announcedId;
    private @Nullable String storedId;
    private @Nullable Mono<Void> replyHooks;
    private boolean countEstimated;
    private long firstContentNanos;

    CallResponse() {}

    /** Announces that the reply may take a while, so that a stream can be kept alive with heartbeats. */
    public void expectDelay() {
        delayListener.run();
    }

    public void onDelay(Runnable listener) {
        delayListener = listener;
    }

    public Reply reply() {
        return requireNonNull(reply);
    }

    void setReply(Reply reply, long elapsedNanos) {
        this.reply = reply;
        this.firstContentNanos = reply instanceof Reply.Streamed ? elapsedNanos : 0;
    }

    /** Replaces the reply with a wrapper of it, such as one that copies its events to the cache. */
    public void replaceReply(Reply wrapper) {
        reply = wrapper;
    }

    /** Returns the work that passes the reply through extensions, or null if the call has none. */
    public @Nullable Mono<Void> replyHooks() {
        return replyHooks;
    }

    public void setReplyHooks(Mono<Void> hooks) {
        replyHooks = hooks;
    }

    /** Returns the time from the start of the call to a stream's first content, or zero if there was none. */
    public long firstContentNanos() {
        return firstContentNanos;
    }

    public @Nullable CallFailure failure() {
        return failure;
    }

    /** Records why the call failed. Only the first failure is kept. */
    public void fail(CallFailure failure) {
        this.failure = requireNonNullElse(this.failure, failure);
    }

    public GuardrailMatches guardrailMatches() {
        return guardrailMatches;
    }

    /** Returns null if no model has answered. */
    public @Nullable ReplyAttribution attribution() {
        return attribution;
    }

    public void setAttribution(ReplyAttribution attribution) {
        this.attribution = attribution;
    }

    /** Returns the task that {@code auto} chose the model for, or null if the caller named the model. */
    public @Nullable TaskType task() {
        return task;
    }

    public void setTask(@Nullable TaskType task) {
        this.task = task;
    }

    /** Returns null if the reply cache was not consulted. */
    public @Nullable CacheStatus cacheStatus() {
        return cacheStatus;
    }

    public void setCacheStatus(CacheStatus cacheStatus) {
        this.cacheStatus = cacheStatus;
    }

    /** Returns whether the reply is a token count that Drover estimated itself. */
    public boolean isCountEstimated() {
        return countEstimated;
    }

    public void markCountEstimated() {
        countEstimated = true;
    }

    /** Returns null unless the call has ended, and missed the provider's prompt cache. */
    public @Nullable CacheMiss cacheMiss() {
        return cacheMiss;
    }

    public void setCacheMiss(CacheMiss cacheMiss) {
        this.cacheMiss = cacheMiss;
    }

    /** Returns the id under which a stream was opened before a provider had answered, or null if it was not. */
    public @Nullable String announcedId() {
        return announcedId;
    }

    public void setAnnouncedId(@Nullable String id) {
        announcedId = id;
    }

    /** Returns the id by which a later call can continue the reply, or null if it is not stored. */
    public @Nullable String storedId() {
        return storedId;
    }

    public void setStoredId(String id) {
        storedId = id;
    }
}
