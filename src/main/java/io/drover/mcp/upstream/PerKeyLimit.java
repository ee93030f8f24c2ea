package io.drover.mcp.upstream;

import io.drover.common.CallFailure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;

/** Limits how many requests each key has running at once on this replica. */
public final class PerKeyLimit {
    private final int maxPerKey;
    private final Supplier<CallFailure> refusal;
    private final Map<String, Integer> runningByKey = new ConcurrentHashMap<>();

    public PerKeyLimit(int maxPerKey, Supplier<CallFailure> refusal) {
        this.maxPerKey = maxPerKey;
        this.refusal = refusal;
    }

    /** Counts the request until it ends or is cancelled, or refuses it if the key is at its limit. */
    public <T> Flux<T> within(String keyId, Flux<T> request) {
        return Flux.using(() -> take(keyId), taken -> request, this::giveBack);
    }

    private String take(String keyId) {
        runningByKey.compute(keyId, (key, running) -> {
            int withThis = running == null ? 1 : running + 1;
            if (withThis > maxPerKey) {
                throw refusal.get();
            }
            return withThis;
        });
        return keyId;
    }

    private void giveBack(String keyId) {
        runningByKey.computeIfPresent(keyId, (key, running) -> running == 1 ? null : running - 1);
    }
}
