package io.drover.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.PromptFingerprint;
import io.drover.dialect.scan.PromptHasher;
import io.drover.dialect.scan.RequestScanner;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Caches prompts as Anthropic does: a marked prompt is written, and a later one that begins with it reads it. */
final class SimulatedPromptCache {

    private record Prefix(int tools, int system, long messages) {

        static Prefix of(PromptFingerprint prompt, int length) {
            return new Prefix(prompt.tools(), prompt.system(), prompt.hashOfFirst(length));
        }
    }

    /** Anthropic looks for an entry about this far back from a mark. */
    private static final int LOOKBACK_MESSAGES = 20;

    private final Cache<Prefix, Long> tokensByPrefix = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterAccess(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();

    /** Returns the input tokens of a request, split by what the cache did with them. */
    Usage inputOf(Endpoint endpoint, String request) {
        long tokens = Usage.estimateTokens(request.length());
        PromptFingerprint prompt = markedPromptOf(endpoint, request.getBytes(UTF_8));
        if (prompt == null) {
            return Usage.of(tokens, 0);
        }

        long cached = IntStream.rangeClosed(Math.max(1, prompt.length() - LOOKBACK_MESSAGES), prompt.length())
                .mapToLong(length -> requireNonNullElse(tokensByPrefix.getIfPresent(Prefix.of(prompt, length)), 0L))
                .max()
                .orElse(0);
        tokensByPrefix.put(Prefix.of(prompt, prompt.length()), tokens);
        // Tokens are estimated from the whole body, so the same prompt may have had more with other settings.
        long read = Math.min(cached, tokens);
        return new Usage(0, 0, read, tokens - read, 0);
    }

    private static @Nullable PromptFingerprint markedPromptOf(Endpoint endpoint, byte[] body) {
        if (endpoint.dialect() != Dialect.MESSAGES || endpoint.operation() != Operation.GENERATE) {
            return null;
        }
        PromptHasher hasher = new PromptHasher(body, endpoint.dialect());
        return RequestScanner.scan(endpoint, body, hasher).input().marksHistory() ? hasher.fingerprint() : null;
    }
}
