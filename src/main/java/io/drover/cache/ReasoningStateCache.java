package io.drover.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.access.ClientKey;
import io.drover.common.Digests;
import io.drover.conversation.Part;
import io.drover.dialect.chat.ChatToolCallScanner;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.translation.ReasoningStateStore;
import io.drover.store.Redis;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Caches the reasoning state that came with a tool call, because Chat callers do not send it back. Entries are keyed by
 * client key and tool call id. They are cached in this process, and in Redis for other replicas.
 */
@Component
public final class ReasoningStateCache {
    private static final Duration TTL = Duration.ofHours(6);

    /** A character may take two bytes, so the cache takes at most a sixteenth of the heap. */
    private static final long MAX_CHARACTERS =
            Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 32);

    private static final int OVERHEAD_CHARACTERS_PER_PART = 200;
    /** Only the latest tool calls are fetched, because providers need only the reasoning of the current tool loop. */
    private static final int MAX_PREFETCHED_TOOL_CALLS = 200;

    private final Redis redis;
    private final Cache<String, List<Part>> localCache = Caffeine.newBuilder()
            .expireAfterAccess(TTL)
            .maximumWeight(MAX_CHARACTERS)
            .weigher((String id, List<Part> parts) -> Part.ofType(parts, Part.Reasoning.class).stream()
                    .mapToInt(reasoning -> OVERHEAD_CHARACTERS_PER_PART
                            + reasoning.text().length()
                            + reasoning.state().length())
                    .sum())
            .executor(Runnable::run)
            .build();

    ReasoningStateCache(Redis redis) {
        this.redis = redis;
    }

    /**
     * Returns the store for a caller. Any of a caller's joined keys may be charged for a turn, so the store looks under
     * each of them.
     */
    public ReasoningStateStore storeFor(List<ClientKey> keys) {
        return new ReasoningStateStore() {
            @Override
            public void save(String callId, List<Part> reasoningParts) {
                String cacheKey = cacheKeyOf(keys.get(0), callId);
                localCache.put(cacheKey, reasoningParts);
                if (redis.isUp()) {
                    redis.getAndSet(
                                    cacheKey,
                                    ReasoningEnvelope.wrap(Part.ofType(reasoningParts, Part.Reasoning.class)),
                                    TTL)
                            .subscribe();
                }
            }

            @Override
            public List<Part> find(String callId) {
                return keys.stream()
                        .map(key -> localCache.getIfPresent(cacheKeyOf(key, callId)))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(List.of());
            }
        };
    }

    public boolean isShared() {
        return redis.isUp();
    }

    /**
     * Copies into this process the reasoning state that other replicas have cached for the tool calls in a Chat
     * request. The result may complete on another thread.
     */
    public Mono<Void> prefetch(List<ClientKey> keys, byte[] body) {
        List<String> ids = ChatToolCallScanner.firstCallIdOfEachTurn(body);
        List<String> missing = ids.subList(Math.max(0, ids.size() - MAX_PREFETCHED_TOOL_CALLS), ids.size()).stream()
                .flatMap(id -> keys.stream().map(key -> cacheKeyOf(key, id)))
                .filter(cacheKey -> localCache.getIfPresent(cacheKey) == null)
                .toList();
        return missing.isEmpty()
                ? Mono.empty()
                : redis.read(missing)
                        .doOnNext(found -> {
                            for (int i = 0; i < found.size(); i++) {
                                if (!found.get(i).isEmpty()) {
                                    localCache.put(missing.get(i), ReasoningEnvelope.unwrap(found.get(i)));
                                }
                            }
                        })
                        .then();
    }

    private static String cacheKeyOf(ClientKey key, String callId) {
        return "thought:" + Digests.sha256Hex(key.id() + "\n" + callId);
    }
}
