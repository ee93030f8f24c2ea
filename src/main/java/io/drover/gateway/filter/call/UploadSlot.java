package io.drover.gateway.filter.call;

import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.common.CallFailure;
import io.drover.gateway.call.Call;
import io.drover.limits.LimitDecision;
import java.util.List;
import reactor.core.publisher.Mono;

/** A max-concurrent slot that is taken before a large body is read, so that the limit bounds a key's uploads too. */
record UploadSlot(String keyId, LimitDecision.Lease lease) {
    private static final String ATTRIBUTE = UploadSlot.class.getName();

    /** A smaller body costs little to hold, and takes its slot with its rate, in one round trip to Redis. */
    private static final long SMALL_BODY = 64 * 1024;

    /** Of several joined keys, the first with a free slot gives it, and is charged from here on. */
    static Mono<Void> takeIfLarge(Call call, KeyRateLimiter limits) {
        long declared = call.getRequest().getHeaders().getContentLength();
        return call.errand() != null || (declared >= 0 && declared <= SMALL_BODY)
                ? Mono.empty()
                : takeOfAny(call, call.keys(), limits);
    }

    /** Whether the call has a slot of the key that it is charged to. Another key's is given back, since they may share a team. */
    static boolean isHeld(Call call) {
        UploadSlot slot = call.getAttribute(ATTRIBUTE);
        if (slot == null || slot.keyId.equals(call.key().id())) {
            return slot != null;
        }
        call.getAttributes().remove(ATTRIBUTE);
        slot.lease.release(0);
        return false;
    }

    private static Mono<Void> takeOfAny(Call call, List<ClientKey> keys, KeyRateLimiter limits) {
        ClientKey key = keys.get(0);
        call.chargeTo(key);
        Mono<Void> taken = call.acquire(limits.admit(call.payers(), 0, KeyRateLimiter.Scope.SLOT), lease -> {
            call.getAttributes().put(ATTRIBUTE, new UploadSlot(key.id(), lease));
            call.onRelease(() -> lease.release(0));
        });
        return keys.size() == 1
                ? taken
                : taken.onErrorResume(
                        CallFailure.class, refusal -> takeOfAny(call, keys.subList(1, keys.size()), limits));
    }
}
