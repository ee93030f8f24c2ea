package io.drover.gateway;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.access.ClientKey;
import io.drover.conversation.Part;
import io.drover.dialect.codec.ThoughtStore;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** The reasoning state of Chat callers' tool calls, by client key and call id. */
@Component
final class KeptThoughts {
    private static final Duration KEPT_FOR = Duration.ofHours(6);
    private static final long MOST_CHARACTERS = 16_000_000;
    private static final int OVERHEAD_PER_THOUGHT = 200;

    private final Cache<String, List<Part>> byCall = Caffeine.newBuilder()
            .expireAfterAccess(KEPT_FOR)
            .maximumWeight(MOST_CHARACTERS)
            .weigher((String id, List<Part> parts) -> Part.all(parts, Part.Thought.class).stream()
                    .mapToInt(thought -> OVERHEAD_PER_THOUGHT
                            + thought.text().length()
                            + thought.state().length())
                    .sum())
            .executor(Runnable::run)
            .build();

    /** Of several joined keys any may be charged for a turn, so a thought is looked for under each. */
    ThoughtStore of(List<ClientKey> keys) {
        return new ThoughtStore() {
            @Override
            public void keep(String callId, List<Part> thoughts) {
                byCall.put(keys.get(0).id() + "\n" + callId, thoughts);
            }

            @Override
            public List<Part> before(String callId) {
                return keys.stream()
                        .map(key -> byCall.getIfPresent(key.id() + "\n" + callId))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(List.of());
            }
        };
    }
}
