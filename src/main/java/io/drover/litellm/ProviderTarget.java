package io.drover.litellm;

import io.drover.common.ProviderApi;
import io.drover.provider.ProviderType;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an entry's calls go. LiteLLM and Drover cut a provider's address at different points, and the address can decide
 * the type.
 *
 * @param baseUrl null if it is the type's default
 */
record ProviderTarget(ProviderType type, @Nullable String baseUrl, UpstreamModel model) {

    private static final Pattern AZURE_DEPLOYMENT = Pattern.compile("/openai/deployments/([^/?]+)");
    private static final String ROUTE = "/(chat/completions|completions|embeddings|responses|rerank)$";
    private static final String MESSAGES_ROUTE = "/v1(/messages)?$";

    static ProviderTarget of(ModelListEntry entry) {
        UpstreamModel model = UpstreamModel.of(entry);
        ProviderPrefix prefix = model.prefix();
        String given = entry.param("api_base", "base_url", "aws_bedrock_runtime_endpoint")
                .value()
                .orElse(prefix.baseUrl());
        if (model.name().contains("://")) {
            throw new UnservableEntryException(
                    "Its model is a URL. Write that as the api_base of an openai/ model, and import again.");
        }
        if (given == null) {
            return new ProviderTarget(prefix.type(), null, model);
        }
        String url = given.replaceFirst("\\?api-version=[\\w.-]*$", "").replaceFirst("/+$", "");
        if (!ImportedUrls.isValidBase(url)) {
            throw new UnservableEntryException(
                    "Its api_base must be an http or https URL with no query or password. Correct it, and import again.");
        }
        ProviderTarget target = at(url.replaceFirst(ROUTE, ""), model, entry);
        boolean isDefault = Objects.equals(target.baseUrl, target.type.adapter().defaultBaseUrl(""));
        return isDefault ? new ProviderTarget(target.type, null, target.model) : target;
    }

    private static ProviderTarget at(String url, UpstreamModel model, ModelListEntry entry) {
        ProviderType type = model.prefix().type();
        return switch (type) {
            case OPENAI -> {
                boolean responses = apiAskedFor(model, entry).orElse(null) == ProviderApi.RESPONSES;
                if (url.matches("https://([a-z]+\\.)?api\\.openai\\.com(/v1)?")) {
                    yield new ProviderTarget(type, url.endsWith("/v1") ? url : url + "/v1", model);
                }
                yield new ProviderTarget(responses ? type : ProviderType.OPENAI_COMPATIBLE, url, model);
            }
            case AZURE_OPENAI -> atAzure(url, model);
            case ANTHROPIC -> new ProviderTarget(type, url.replaceFirst(MESSAGES_ROUTE, ""), model);
            case OLLAMA, HUGGINGFACE ->
                new ProviderTarget(type, url.replaceFirst("/(v1|api(/chat|/generate|/embed)?)$", "") + "/v1", model);
            default ->
                url.matches(".*/anthropic(/v1(/messages)?)?") && type.adapter().identityService() == null
                        ? new ProviderTarget(ProviderType.ANTHROPIC, url.replaceFirst(MESSAGES_ROUTE, ""), model)
                        : new ProviderTarget(type, url, model);
        };
    }

    private static ProviderTarget atAzure(String url, UpstreamModel model) {
        if (url.matches("https://[^/]+\\.(models|inference)\\.ai\\.azure\\.com.*")) {
            return new ProviderTarget(ProviderType.OPENAI_COMPATIBLE, url.replaceFirst("/v1$", "") + "/v1", model);
        }
        boolean claude = url.contains("/anthropic")
                || (model.prefix().name().equals("azure_ai") && model.name().matches("(?i).*claude.*"));
        Matcher deployment = AZURE_DEPLOYMENT.matcher(url);
        return new ProviderTarget(
                claude ? ProviderType.AZURE_ANTHROPIC : ProviderType.AZURE_OPENAI,
                url.replaceFirst("/(openai(/v1|/deployments/.*)?|anthropic(/v1.*)?|models)$", ""),
                deployment.find() ? model.named(deployment.group(1)) : model);
    }

    /** Returns the API that the entry asks for, if the type has it for this model and for others too. */
    Optional<ProviderApi> api(ModelListEntry entry) {
        return apiAskedFor(model, entry)
                .filter(api -> type.adapter().apis().contains(api)
                        && type.adapter().apis().size() > 1)
                .filter(api -> api != ProviderApi.INVOKE || model.name().matches(".*(anthropic|arn:).*"));
    }

    /** Returns whether the provider is a server in OpenAI's Chat dialect, and not a maker or a cloud. */
    boolean isCompatibleServer() {
        return switch (type) {
            case OPENAI, AZURE_OPENAI, ANTHROPIC, AZURE_ANTHROPIC, GEMINI, BEDROCK, VERTEX -> false;
            default -> true;
        };
    }

    private static Optional<ProviderApi> apiAskedFor(UpstreamModel model, ModelListEntry entry) {
        return entry.anywhere("mode").peek().equals("responses")
                ? Optional.of(ProviderApi.RESPONSES)
                : Optional.ofNullable(model.api());
    }
}
