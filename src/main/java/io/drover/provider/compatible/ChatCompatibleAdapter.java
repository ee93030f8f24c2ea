package io.drover.provider.compatible;

import io.drover.common.ChatVariant;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for any server that imitates OpenAI's Chat Completions API. Such servers differ only in the values of
 * this record, so adding one takes no code.
 *
 * @param operations the operations for which the server has a route
 */
public record ChatCompatibleAdapter(
        @Nullable String baseUrl,
        @Nullable String keyVariable,
        boolean requiresKey,
        Set<Operation> operations,
        ChatVariant chatVariant,
        CacheRatios cacheRatios)
        implements ProviderAdapter {

    /** The operations of a server that has no embeddings. */
    public static final Set<Operation> CHAT_ONLY = Set.of(Operation.GENERATE);

    /** The operations of a server that also has embeddings. Chat has no route that counts tokens. */
    public static final Set<Operation> CHAT_AND_EMBEDDINGS =
            Set.of(Operation.GENERATE, Operation.EMBED, Operation.EMBED_BATCH);

    /** Describes a hosted service, which has a fixed address and requires a key. */
    public static ChatCompatibleAdapter hosted(
            String baseUrl,
            String keyVariable,
            Set<Operation> operations,
            ChatVariant variant,
            CacheRatios cacheRatios) {
        return new ChatCompatibleAdapter(baseUrl, keyVariable, true, operations, variant, cacheRatios);
    }

    /** Describes a server that has a usual address. */
    public static ChatCompatibleAdapter at(String baseUrl) {
        return new ChatCompatibleAdapter(
                baseUrl,
                null,
                baseUrl.startsWith("https"),
                CHAT_AND_EMBEDDINGS,
                ChatVariant.OTHER,
                CacheRatios.of("1", "1", "1"));
    }

    /** Describes a server of which nothing is known. It needs a {@code base-url}, and may take no key. */
    public static ChatCompatibleAdapter generic() {
        return new ChatCompatibleAdapter(
                null, null, false, CHAT_AND_EMBEDDINGS, ChatVariant.OTHER, CacheRatios.of("1", "1", "1"));
    }

    @Override
    public @Nullable String defaultBaseUrl(String region) {
        return baseUrl;
    }

    @Override
    public boolean offers(Operation operation) {
        return operations.contains(operation);
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(ProviderApi.CHAT);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        return ProviderApi.CHAT;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return address.baseUrl() + OpenAiPaths.of(route);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + OpenAiPaths.MODELS;
    }

    @Override
    public Map.Entry<String, String> authHeader(String key) {
        return Map.entry("authorization", "Bearer " + key);
    }
}
