package io.drover.provider.anthropic;

import static io.drover.provider.spi.ErrorMatchers.beginsWith;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.spi.ErrorRule;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The adapter for Anthropic, which speaks Messages. */
public final class AnthropicAdapter implements ProviderAdapter {
    /** The value of {@code anthropic-version} for a request whose caller gave none. */
    public static final String VERSION = "2023-06-01";

    private static final CacheRatios CACHE_RATIOS = CacheRatios.of("0.1", "1.25", "2");
    public static final Map<String, String> DEFAULT_HEADERS = Map.of("anthropic-version", VERSION);

    /** Anthropic reports an empty or disabled account as a plain 400, which only its message tells apart. */
    private static final List<ErrorRule> ERROR_RULES = List.of(
            new ErrorRule(
                    FailureKind.OUT_OF_MONEY,
                    beginsWith("[a-z ]{0,20}(credit balance is too low|reached your specified)")),
            new ErrorRule(FailureKind.KEY_REFUSED, beginsWith("This organization has been disabled")));

    @Override
    public String defaultBaseUrl(String region) {
        return "https://api.anthropic.com";
    }

    @Override
    public List<KeyVariable> keyVariables() {
        return List.of(KeyVariable.primary("ANTHROPIC_API_KEY"));
    }

    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("/v1$", "");
    }

    @Override
    public boolean offers(Operation operation) {
        return operation.isConversational();
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(ProviderApi.MESSAGES);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        return ProviderApi.MESSAGES;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return address.baseUrl()
                + (route.operation() == Operation.COUNT_TOKENS ? "/v1/messages/count_tokens" : "/v1/messages");
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + "/v1/models";
    }

    @Override
    public Dialect fileDialect() {
        return Dialect.MESSAGES;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return address.baseUrl() + "/v1" + path;
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return Map.entry("x-api-key", key);
    }

    @Override
    public Map<String, String> defaultHeaders() {
        return DEFAULT_HEADERS;
    }

    @Override
    public CacheRatios cacheRatios() {
        return CACHE_RATIOS;
    }

    @Override
    public List<ErrorRule> errorRules() {
        return ERROR_RULES;
    }
}
