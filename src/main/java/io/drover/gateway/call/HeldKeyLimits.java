package io.drover.gateway.call;

import io.drover.limits.LimitDecision;
import io.drover.store.RedisAdmission;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** What a call already holds of its key's limits, so that a later filter does not take the same again. */
public final class HeldKeyLimits {
    private record Slot(String keyId, LimitDecision.Lease lease) {}

    private @Nullable Slot slot;
    private long tokens;
    private @Nullable RedisAdmission deferredAdmission;
    private @Nullable Mono<Void> deferredResult;

    HeldKeyLimits() {}

    /**
     * Puts off taking the key's limits, so that the first attempt can ask for its budget and quota in the same round trip.
     *
     * @param result takes the limits on subscription, as the first step of {@code admission}
     */
    public void defer(RedisAdmission admission, Mono<Void> result) {
        deferredAdmission = admission;
        deferredResult = result.cache();
    }

    /** Returns the admission that was put off, if it can still take more steps. */
    public @Nullable RedisAdmission unsentAdmission() {
        return deferredAdmission == null || deferredAdmission.isSent() ? null : deferredAdmission;
    }

    /**
     * Continues with {@code next} once the key's limits are taken, or fails with their refusal. A filter that the pipeline
     * lets run before them goes through this before it answers the call, or does work that a refused call should not cause.
     */
    public Mono<Void> whenAdmitted(Supplier<Mono<Void>> next) {
        return deferredResult == null ? next.get() : deferredResult.then(Mono.defer(next));
    }

    /** Records a {@code max-concurrent} slot that was taken before the body was read. */
    public void addSlot(String keyId, LimitDecision.Lease lease) {
        slot = new Slot(keyId, lease);
    }

    public boolean hasSlotOf(String keyId) {
        return slot != null && slot.keyId().equals(keyId);
    }

    /** Releases the slot before the call ends, if there is one. */
    public void releaseSlot() {
        if (slot != null) {
            slot.lease().release(0);
            slot = null;
        }
    }

    /** Returns the tokens that are held against the {@code tpm} of the key and its team. */
    public long tokens() {
        return tokens;
    }

    public void addTokens(long more) {
        tokens += more;
    }
}
