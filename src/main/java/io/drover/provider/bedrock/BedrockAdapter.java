package io.drover.provider.bedrock;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.embeddings.EmbeddingsFormat;
import io.drover.pricing.CacheRatios;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.ErrorRule;
import io.drover.provider.spi.IdentityService;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import io.drover.provider.spi.RequestEditor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * The adapter for Amazon Bedrock. It calls the runtime host of the provider's region, unless {@code base-url} names
 * another, such as a mantle host.
 */
public final class BedrockAdapter implements ProviderAdapter {

    private static final ProviderAdapter ANTHROPIC = new AnthropicAdapter();

    /** The vendors whose models the runtime host is known to serve on its Chat route. Converse serves nearly all. */
    private static final Set<String> CHAT_VENDORS = Set.of("openai", "moonshotai");

    @Override
    public String defaultBaseUrl(String region) {
        return "https://bedrock-runtime." + region + ".amazonaws.com";
    }

    @Override
    public List<KeyVariable> keyVariables() {
        return List.of(KeyVariable.secondary("AWS_BEARER_TOKEN_BEDROCK"));
    }

    @Override
    public Set<AddressSetting> addressSettings() {
        return Set.of(AddressSetting.REGION);
    }

    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("(/anthropic|/openai)?(/v1)?$", "");
    }

    @Override
    public boolean offers(Operation operation) {
        return operation.isConversational() || operation.isEmbedding();
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(
                ProviderApi.CHAT,
                ProviderApi.RESPONSES,
                ProviderApi.MESSAGES,
                ProviderApi.INVOKE,
                ProviderApi.CONVERSE);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        BedrockModelId id = BedrockModelId.parse(model);
        if (operation.isEmbedding()) {
            return ProviderApi.INVOKE;
        }
        if (callerDialect == Dialect.CONVERSE && !isMantle(address)) {
            return ProviderApi.CONVERSE;
        }
        if (id.isClaude()) {
            return isMantle(address) ? ProviderApi.MESSAGES : ProviderApi.INVOKE;
        }
        if (id.isClosedGpt()) {
            // Bedrock's Responses route has no token counts.
            return callerDialect == Dialect.CHAT || operation == Operation.COUNT_TOKENS
                    ? ProviderApi.CHAT
                    : ProviderApi.RESPONSES;
        }
        return isMantle(address) || CHAT_VENDORS.contains(id.vendor()) ? ProviderApi.CHAT : ProviderApi.CONVERSE;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        String baseUrl = baseUrlFor(address, route.model());
        return switch (route.api()) {
            case MESSAGES -> ANTHROPIC.url(ProviderAddress.of(baseUrl + "/anthropic"), route);
            case INVOKE -> modelUrl(baseUrl, route, route.stream() ? "invoke-with-response-stream" : "invoke");
            case CONVERSE -> modelUrl(baseUrl, route, route.stream() ? "converse-stream" : "converse");
            default -> baseUrl + openAiPrefix(address, route.model()) + OpenAiPaths.of(route);
        };
    }

    @Override
    public EmbeddingsFormat embeddingsFormat(String model) {
        BedrockModelId id = BedrockModelId.parse(model);
        if (id.vendor().equals("cohere")) {
            return EmbeddingsFormat.BEDROCK_COHERE;
        }
        return id.name().startsWith("nova") ? EmbeddingsFormat.BEDROCK_NOVA : EmbeddingsFormat.BEDROCK_TITAN;
    }

    @Override
    public @Nullable RequestEditor requestEditor(ProviderAddress address, ProviderRoute route) {
        boolean mayBeClaude = route.api().dialect() == Dialect.MESSAGES || route.api() == ProviderApi.CONVERSE;
        return mayBeClaude && !route.operation().isEmbedding() ? new BedrockRequestEditor(address, route) : null;
    }

    @Override
    public @Nullable String modelsUrl(ProviderAddress address) {
        return isMantle(address) ? address.baseUrl() + "/v1" + OpenAiPaths.MODELS : null;
    }

    @Override
    public boolean storesResponses() {
        return true;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return address.baseUrl() + "/openai/v1" + path;
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return api == ProviderApi.MESSAGES
                ? ANTHROPIC.authHeader(key, api)
                : ProviderAdapter.super.authHeader(key, api);
    }

    @Override
    public IdentityService identityService() {
        return IdentityService.AWS;
    }

    @Override
    public CacheRatios cacheRatios() {
        return ANTHROPIC.cacheRatios();
    }

    @Override
    public List<ErrorRule> errorRules() {
        return BedrockErrors.RULES;
    }

    /** Returns whether the address is one of Bedrock's mantle hosts, which have neither InvokeModel nor Converse. */
    private static boolean isMantle(ProviderAddress address) {
        return address.baseUrl().contains("bedrock-mantle.");
    }

    /** An ARN can be called only in its own region. */
    private String baseUrlFor(ProviderAddress address, String model) {
        String region = BedrockModelId.parse(model).region();
        return !region.isEmpty() && address.baseUrl().equals(defaultBaseUrl(address.region()))
                ? defaultBaseUrl(region)
                : address.baseUrl();
    }

    private static String modelUrl(String baseUrl, ProviderRoute route, String action) {
        if (route.operation() == Operation.COUNT_TOKENS) {
            // Tokens are counted for a model, and not for one of its inference profiles.
            BedrockModelId id = BedrockModelId.parse(route.model());
            String model = id.vendor().isEmpty() ? route.model() : id.vendor() + "." + id.name();
            return baseUrl + "/model/" + UriUtils.encode(model, UTF_8) + "/count-tokens";
        }
        return baseUrl + "/model/" + UriUtils.encode(route.model(), UTF_8) + "/" + action;
    }

    /** Mantle serves OpenAI's closed models below {@code /openai/v1}, and open-weight models below {@code /v1}. */
    private static String openAiPrefix(ProviderAddress address, String model) {
        return isMantle(address) && !BedrockModelId.parse(model).isClosedGpt() ? "/v1" : "/openai/v1";
    }
}
