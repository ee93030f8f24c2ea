package io.drover.access;

import io.drover.limits.Allowance;
import io.drover.limits.Grant;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** Each client key's own limits. Past them a call is refused at once; only provider quota is waited for. */
@Component
public final class KeyLimits {
    private final Clock clock;
    private final Map<String, Allowance> allowances = new ConcurrentHashMap<>();

    KeyLimits(Clock clock) {
        this.clock = clock;
    }

    public Grant admit(ClientKey key, long inputTokens) {
        return allowances
                .computeIfAbsent(key.id(), id -> new Allowance(clock))
                .limitTo(key.limits())
                .take(inputTokens);
    }
}
