package io.drover.routing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.resilience.Target;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Remembers which provider account holds each stored response. If the account is unknown, as on
 * another replica or after a restart, the targets are tried in turn until one has the response.
 */
@Component
public final class StoredResponseIndex {
    /**
     * @param tokens the response's input and output tokens, all of which are input to a call that
     * continues it
     */
    private record Entry(String account, OptionalLong tokens) {}

    private final Cache<String, Entry> responses =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    /**
     * @param tokens empty unless the provider counted them
     */
    public void remember(String id, Target holder, OptionalLong tokens) {
        responses.put(id, new Entry(holder.account(), tokens));
    }

    /**
     * Returns the input tokens that continuing this response adds to a call. The result is zero for
     * a null id, and empty if the number is unknown.
     */
    public OptionalLong tokensOf(@Nullable String id) {
        Entry stored = id == null ? null : responses.getIfPresent(id);
        return id == null ? OptionalLong.of(0) : stored == null ? OptionalLong.empty() : stored.tokens();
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
