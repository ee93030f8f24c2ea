package io.drover.provider;

import io.drover.common.ChatVariant;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.pricing.Rates;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What sets one kind of provider apart: where it lives, what it speaks, and how it takes a key. */
public enum ProviderType {
    OPENAI("https://api.openai.com/v1", "OPENAI_API_KEY", Dialect.RESPONSES),
    OPENAI_COMPATIBLE(null, null, Dialect.CHAT),
    DEEPSEEK("https://api.deepseek.com", "DEEPSEEK_API_KEY", Dialect.CHAT),
    AZURE_OPENAI(null, null, Dialect.RESPONSES),
    ANTHROPIC("https://api.anthropic.com", "ANTHROPIC_API_KEY", Dialect.MESSAGES),
    GEMINI("https://generativelanguage.googleapis.com", "GEMINI_API_KEY", Dialect.GEMINI);

    private final @Nullable String defaultBaseUrl;
    private final @Nullable String keyVariable;
    private final Dialect nativeDialect;

    ProviderType(@Nullable String defaultBaseUrl, @Nullable String keyVariable, Dialect nativeDialect) {
        this.defaultBaseUrl = defaultBaseUrl;
        this.keyVariable = keyVariable;
        this.nativeDialect = nativeDialect;
    }

    /** As the configuration spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public @Nullable String defaultBaseUrl() {
        return defaultBaseUrl;
    }

    /** The environment variable that adds this provider when no file names any. */
    public @Nullable String keyVariable() {
        return keyVariable;
    }

    /** Its own, in which it takes any call. */
    public Dialect nativeDialect() {
        return nativeDialect;
    }

    /** A pattern for the path that Drover adds by itself, and that people also paste as part of a base URL. */
    public String ownPath() {
        return switch (nativeDialect) {
            case CHAT, RESPONSES -> this == AZURE_OPENAI ? "/openai(/v1)?" : "";
            case MESSAGES -> "/v1";
            case GEMINI -> "/v1(beta)?";
        };
    }

    /** The dialect in which to put a call that came in {@code callers}: that one, wherever the provider speaks it. */
    public Dialect dialectFor(Dialect callers, Operation operation) {
        boolean alsoChat = nativeDialect == Dialect.RESPONSES && (callers == Dialect.CHAT || operation.isEmbedding());
        return alsoChat ? Dialect.CHAT : nativeDialect;
    }

    public ChatVariant chatVariant() {
        return switch (this) {
            case OPENAI, AZURE_OPENAI -> ChatVariant.OPENAI;
            case DEEPSEEK -> ChatVariant.DEEPSEEK;
            case OPENAI_COMPATIBLE, ANTHROPIC, GEMINI -> ChatVariant.OTHER;
        };
    }

    public boolean offers(Operation operation) {
        return switch (this) {
            case OPENAI, GEMINI -> true;
            case OPENAI_COMPATIBLE, AZURE_OPENAI -> operation != Operation.COUNT_TOKENS;
            case ANTHROPIC -> !operation.isEmbedding();
            case DEEPSEEK -> operation == Operation.GENERATE;
        };
    }

    Map.Entry<String, String> authHeader(String key) {
        return switch (this) {
            case OPENAI, OPENAI_COMPATIBLE, DEEPSEEK -> Map.entry("authorization", "Bearer " + key);
            case AZURE_OPENAI -> Map.entry("api-key", key);
            case ANTHROPIC -> Map.entry("x-api-key", key);
            case GEMINI -> Map.entry("x-goog-api-key", key);
        };
    }

    /** The usual cache prices as multiples of the input price, for a price that leaves them out. */
    public Rates.CacheRatios cacheRatios() {
        return switch (this) {
            case OPENAI, AZURE_OPENAI, ANTHROPIC -> Rates.CacheRatios.of("0.1", "1.25", "2");
            case GEMINI -> Rates.CacheRatios.of("0.1", "1", "1");
            case DEEPSEEK -> Rates.CacheRatios.of("0.02", "1", "1");
            case OPENAI_COMPATIBLE -> Rates.CacheRatios.of("1", "1", "1");
        };
    }
}
