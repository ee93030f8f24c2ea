package io.drover.routing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.resilience.Target;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Remembers which provider account holds each stored response. If the account is unknown, as on
 * another replica or after a restart, the targets are tried in turn until one has the response.
 */
@Component
public final class StoredResponseIndex {
    private record Entry(String account, StoredResponseSize size) {}

    private final Cache<String, Entry> responses =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    public void remember(String id, Target holder, StoredResponseSize size) {
        responses.put(id, new Entry(holder.account(), size));
    }

    /** Returns the input that continuing this response adds to a call. A null id adds none. */
    public StoredResponseSize sizeOf(@Nullable String id) {
        Entry stored = id == null ? null : responses.getIfPresent(id);
        return id == null ? StoredResponseSize.NONE : stored == null ? StoredResponseSize.UNKNOWN : stored.size();
    }

    List<Target> holdersOf(String id, List<Target> targets) {
        Entry stored = responses.getIfPresent(id);
        List<Target> holders = targets.stream()
                .filter(target -> stored != null && target.account().equals(stored.account()))
                .toList();
        // A canary's errors are never shown to the caller, so the list needs another target whose
        // error can be reported.
        return holders.stream().allMatch(Target::isCanary)
                ? Stream.concat(holders.stream(), targets.stream()).distinct().toList()
                : holders;
    }
}
