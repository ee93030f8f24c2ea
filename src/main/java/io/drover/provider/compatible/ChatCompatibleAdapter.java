package io.drover.provider.compatible;

import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.media.RerankFormat;
import io.drover.pricing.CacheRatios;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.ErrorRule;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for any server that imitates OpenAI's Chat Completions API. Such servers differ only in the values of
 * this record, which {@link CompatibleServerBuilder} describes and {@link CompatibleServers} lists.
 */
record ChatCompatibleAdapter(
        @Nullable String baseUrl,
        List<KeyVariable> keyVariables,
        Set<Operation> operations,
        boolean storesResponses,
        Set<ProviderApi> apis,
        Set<ProviderApi> defaultApis,
        MovedRoute messages,
        MovedRoute rerank,
        RerankFormat rerankFormat,
        ChatHabits chatHabits,
        List<ErrorRule> errorRules,
        CacheRatios cacheRatios)
        implements ProviderAdapter {
    /** Where a server has a route: {@code path} takes the place of the base URL's {@code ending}. */
    record MovedRoute(Pattern ending, String path) {

        String urlAt(ProviderAddress address) {
            return ending.matcher(address.baseUrl()).replaceFirst("") + path;
        }
    }

    @Override
    public @Nullable String defaultBaseUrl(String region) {
        return baseUrl;
    }

    /** A server that people run themselves may take no key. */
    @Override
    public boolean requiresKey() {
        return baseUrl != null && baseUrl.startsWith("https:");
    }

    @Override
    public boolean offers(Operation operation) {
        return operations.contains(operation);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        if (callerDialect == Dialect.RESPONSES && defaultApis.contains(ProviderApi.RESPONSES)) {
            return ProviderApi.RESPONSES;
        }
        // Below a base URL of another form, such as a proxy's, only the route for Chat is certain.
        boolean speaksMessages = callerDialect == Dialect.MESSAGES
                && defaultApis.contains(ProviderApi.MESSAGES)
                && messages.ending().matcher(address.baseUrl()).find();
        return speaksMessages ? ProviderApi.MESSAGES : ProviderApi.CHAT;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        if (route.operation() == Operation.RERANK) {
            return rerank.urlAt(address);
        }
        return route.api() == ProviderApi.MESSAGES
                ? messages.urlAt(address)
                : address.baseUrl() + OpenAiPaths.of(route);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + OpenAiPaths.MODELS;
    }

    @Override
    public Dialect fileDialect() {
        return Dialect.CHAT;
    }

    @Override
    public boolean storesFiles() {
        return false;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return address.baseUrl() + path;
    }

    @Override
    public Map<String, String> defaultHeaders() {
        return apis.contains(ProviderApi.MESSAGES) ? AnthropicAdapter.DEFAULT_HEADERS : Map.of();
    }
}
