package io.drover.provider.gemini;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.embeddings.EmbeddingsFormat;
import io.drover.pricing.CacheRatios;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.web.util.UriUtils;

/** The adapter for Google's Gemini API, whose URLs name the model and say whether the reply is streamed. */
public final class GeminiAdapter implements ProviderAdapter {
    private static final CacheRatios CACHE_RATIOS = CacheRatios.of("0.1", "1", "1");

    @Override
    public String defaultBaseUrl(String region) {
        return "https://generativelanguage.googleapis.com";
    }

    @Override
    public List<KeyVariable> keyVariables() {
        return List.of(KeyVariable.primary("GEMINI_API_KEY"));
    }

    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("/v1(beta)?$", "");
    }

    /** Gemini lists each model as {@code models/name}, and people copy the name from that list. */
    @Override
    public String normalizeModelName(String model) {
        return model.replaceFirst("^models/", "");
    }

    @Override
    public boolean offers(Operation operation) {
        return operation.isConversational()
                || operation.isEmbedding()
                || operation == Operation.GENERATE_IMAGE
                || operation == Operation.EDIT_IMAGE;
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(ProviderApi.GEMINI);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        return ProviderApi.GEMINI;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return address.baseUrl() + "/v1beta/models/" + UriUtils.encode(route.model(), UTF_8) + methodOf(route);
    }

    /** Returns what follows the model's name in a URL. */
    public static String methodOf(ProviderRoute route) {
        return switch (route.operation()) {
            case GENERATE, COMPACT -> route.stream() ? ":streamGenerateContent?alt=sse" : ":generateContent";
            case COUNT_TOKENS -> ":countTokens";
            case EMBED -> ":embedContent";
            case EMBED_BATCH -> ":batchEmbedContents";
            default -> throw new IllegalArgumentException("Gemini has no route for " + route.operation());
        };
    }

    @Override
    public EmbeddingsFormat embeddingsFormat(String model) {
        return EmbeddingsFormat.GEMINI;
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + "/v1beta/models";
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return Map.entry("x-goog-api-key", key);
    }

    @Override
    public CacheRatios cacheRatios() {
        return CACHE_RATIOS;
    }
}
