package io.drover.provider.openai;

import io.drover.common.ChatVariant;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.pricing.CacheRatios;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import java.util.Map;

/** The adapter for OpenAI, which speaks both Responses and Chat. */
public final class OpenAiAdapter implements ProviderAdapter {
    private static final CacheRatios CACHE_RATIOS = CacheRatios.of("0.1", "1.25", "2");

    @Override
    public String defaultBaseUrl() {
        return "https://api.openai.com/v1";
    }

    @Override
    public String keyVariable() {
        return "OPENAI_API_KEY";
    }

    @Override
    public boolean offers(Operation operation) {
        return true;
    }

    @Override
    public Dialect nativeDialect() {
        return Dialect.RESPONSES;
    }

    @Override
    public Dialect dialectFor(Dialect callerDialect, Operation operation) {
        return callerDialect == Dialect.CHAT || operation.isEmbedding() ? Dialect.CHAT : Dialect.RESPONSES;
    }

    @Override
    public ChatVariant chatVariant() {
        return ChatVariant.OPENAI;
    }

    @Override
    public String url(ProviderAddress address, Dialect dialect, Operation operation, String model, boolean stream) {
        return address.baseUrl() + OpenAiPaths.of(dialect, operation);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + OpenAiPaths.MODELS;
    }

    @Override
    public String cancelUrl(ProviderAddress address, String responseId) {
        return address.baseUrl() + OpenAiPaths.cancel(responseId);
    }

    @Override
    public Map.Entry<String, String> authHeader(String key) {
        return Map.entry("authorization", "Bearer " + key);
    }

    @Override
    public CacheRatios cacheRatios() {
        return CACHE_RATIOS;
    }
}
