package io.drover.routing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.resilience.Target;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Remembers which provider account holds each stored response. Where it does not know, as on another replica or after
 * a restart, the targets are tried in turn until one has the response.
 */
@Component
public final class StoredState {
    private final Cache<String, String> accounts =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    public void remember(String id, Target holder) {
        accounts.put(id, holder.account());
    }

    List<Target> holdersOf(String id, List<Target> targets) {
        String account = accounts.getIfPresent(id);
        List<Target> holders = targets.stream()
                .filter(target -> target.account().equals(account))
                .toList();
        // A canary's errors are never shown, so there must be another target to speak for the call.
        return holders.stream().allMatch(Target::isCanary)
                ? Stream.concat(holders.stream(), targets.stream()).distinct().toList()
                : holders;
    }
}
