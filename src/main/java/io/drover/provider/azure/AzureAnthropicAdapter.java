package io.drover.provider.azure;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.spi.IdentityService;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import io.drover.provider.spi.RequestEditor;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The adapter for Claude in Microsoft Foundry, which serves Anthropic's API below {@code /anthropic}. */
public final class AzureAnthropicAdapter implements ProviderAdapter {

    private static final ProviderAdapter ANTHROPIC = new AnthropicAdapter();

    @Override
    public @Nullable String defaultBaseUrl(String region) {
        return null;
    }

    /** Azure's portal shows the whole URL of the Messages route as a deployment's address. */
    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("/anthropic(/v1(/messages)?)?$", "");
    }

    @Override
    public boolean hasCustomModelNames() {
        return true;
    }

    @Override
    public boolean offers(Operation operation) {
        return ANTHROPIC.offers(operation);
    }

    @Override
    public Set<ProviderApi> apis() {
        return ANTHROPIC.apis();
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        return ProviderApi.MESSAGES;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return ANTHROPIC.url(ProviderAddress.of(address.baseUrl() + "/anthropic"), route);
    }

    /** In Foundry, fast mode is a deployment of its own. */
    @Override
    public RequestEditor requestEditor(ProviderAddress address, ProviderRoute route) {
        return request -> request.drop("speed");
    }

    @Override
    public @Nullable String modelsUrl(ProviderAddress address) {
        return null;
    }

    @Override
    public Dialect fileDialect() {
        return Dialect.MESSAGES;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return address.baseUrl() + "/anthropic/v1" + path;
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return ANTHROPIC.authHeader(key, api);
    }

    @Override
    public Map<String, String> defaultHeaders() {
        return ANTHROPIC.defaultHeaders();
    }

    @Override
    public IdentityService identityService() {
        return IdentityService.ENTRA_FOR_FOUNDRY;
    }

    @Override
    public CacheRatios cacheRatios() {
        return ANTHROPIC.cacheRatios();
    }
}
