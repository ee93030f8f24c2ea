package io.drover.provider.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.openai.OpenAiAdapter;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.IdentityService;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * The adapter for Azure OpenAI, which serves OpenAI's API at an address of each customer's own. It uses Azure's
 * {@code /v1} routes, or the older dated routes if the provider sets {@code api-version}.
 */
public final class AzureOpenAiAdapter implements ProviderAdapter {
    private static final ProviderAdapter OPENAI = new OpenAiAdapter();
    private static final String FIRST_VERSION_WITH_RESPONSES = "2025-03-01";

    @Override
    public @Nullable String defaultBaseUrl(String region) {
        return null;
    }

    @Override
    public Set<AddressSetting> addressSettings() {
        return Set.of(AddressSetting.API_VERSION);
    }

    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("/openai(/v1)?$", "");
    }

    /** Azure addresses a model by the name that its owner gave to the deployment. */
    @Override
    public boolean hasCustomModelNames() {
        return true;
    }

    @Override
    public boolean offers(Operation operation) {
        return OPENAI.offers(operation) && operation != Operation.COUNT_TOKENS && operation != Operation.MODERATE;
    }

    @Override
    public boolean compactsResponses() {
        return true;
    }

    @Override
    public Set<ProviderApi> apis() {
        return OPENAI.apis();
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        // Dated versions sort by date, and the undated ones, such as "preview", sort after all of them.
        boolean hasResponses =
                address.apiVersion() == null || address.apiVersion().compareTo(FIRST_VERSION_WITH_RESPONSES) >= 0;
        return hasResponses ? OPENAI.apiFor(address, model, callerDialect, operation) : ProviderApi.CHAT;
    }

    @Override
    public ChatHabits chatHabits() {
        return OPENAI.chatHabits();
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        if (route.operation() == Operation.REALTIME && address.apiVersion() != null) {
            return resolve(address, "/realtime", null) + "&deployment=" + UriUtils.encode(route.model(), UTF_8);
        }
        return resolve(address, OpenAiPaths.of(route), route.api() == ProviderApi.CHAT ? route.model() : null);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return resolve(address, OpenAiPaths.MODELS, null);
    }

    @Override
    public Dialect fileDialect() {
        return Dialect.CHAT;
    }

    @Override
    public boolean storesResponses() {
        return true;
    }

    @Override
    public boolean storesConversations() {
        return true;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return resolve(address, path, null);
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return Map.entry("api-key", key);
    }

    @Override
    public IdentityService identityService() {
        return IdentityService.ENTRA_FOR_AZURE_OPENAI;
    }

    @Override
    public CacheRatios cacheRatios() {
        return OPENAI.cacheRatios();
    }

    /** Builds a URL. The dated routes have the deployment in their path, except those of Responses. */
    private static String resolve(ProviderAddress address, String path, @Nullable String deployment) {
        if (address.apiVersion() == null) {
            return address.baseUrl() + "/openai/v1" + path;
        }
        String deploymentPath = deployment == null ? "" : "/deployments/" + UriUtils.encode(deployment, UTF_8);
        return address.baseUrl() + "/openai" + deploymentPath + path + "?api-version=" + address.apiVersion();
    }
}
