package io.drover.gateway.filter.call;

import io.drover.access.ClientKey;
import io.drover.access.KeyRateLimiter;
import io.drover.common.CallFailure;
import io.drover.gateway.body.ContentEncoding;
import io.drover.gateway.call.Call;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Takes a call's {@code max-concurrent} slot before a large body is read, so that the limit bounds a key's uploads too.
 */
final class UploadConcurrencySlots {

    /** A smaller body costs little to hold, so its call takes the slot with its rate, in one round trip to Redis. */
    private static final long MAX_SMALL_BODY_BYTES = 64 * 1024;

    private UploadConcurrencySlots() {}

    /** If the caller sent several keys, the call is charged to the first one that has a free slot. */
    static Mono<Void> acquireIfLarge(Call call, KeyRateLimiter limiter) {
        long declaredBytes = ContentEncoding.declaredSize(call.request().http().getHeaders());
        return call.request().internal() != null || (declaredBytes >= 0 && declaredBytes <= MAX_SMALL_BODY_BYTES)
                ? Mono.empty()
                : acquireFromAny(call, call.caller().keys(), limiter);
    }

    private static Mono<Void> acquireFromAny(Call call, List<ClientKey> keys, KeyRateLimiter limiter) {
        ClientKey key = keys.get(0);
        call.caller().chargeTo(key);
        Mono<Void> acquired = call.scope()
                .acquire(limiter.admit(call.caller().payers(), 0, KeyRateLimiter.Scope.SLOT), lease -> {
                    call.heldLimits().addSlot(key.id(), lease);
                    call.scope().onClose(call.heldLimits()::releaseSlot);
                });
        return keys.size() == 1
                ? acquired
                : acquired.onErrorResume(
                        CallFailure.class, refusal -> acquireFromAny(call, keys.subList(1, keys.size()), limiter));
    }
}
