package io.drover.provider.vertex;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.embeddings.EmbeddingsFormat;
import io.drover.pricing.CacheRatios;
import io.drover.provider.gemini.GeminiAdapter;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.IdentityService;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import io.drover.provider.spi.RequestEditor;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * The adapter for Vertex AI, which serves Gemini and Claude each in its maker's dialect, and open-weight models in Chat.
 * A provider with no project is in express mode.
 */
public final class VertexAdapter implements ProviderAdapter {

    private static final ProviderAdapter GEMINI = new GeminiAdapter();

    @Override
    public String defaultBaseUrl(String location) {
        return switch (location) {
            case "global" -> "https://aiplatform.googleapis.com";
            case "us", "eu" -> "https://aiplatform." + location + ".rep.googleapis.com";
            default -> "https://" + location + "-aiplatform.googleapis.com";
        };
    }

    @Override
    public Set<AddressSetting> addressSettings() {
        return Set.of(AddressSetting.PROJECT, AddressSetting.LOCATION);
    }

    @Override
    public String normalizeBaseUrl(String baseUrl) {
        return baseUrl.replaceFirst("/v1(beta1)?$", "");
    }

    /** Google's console and SDKs put the publisher before a model's name. */
    @Override
    public String normalizeModelName(String model) {
        return model.replaceFirst("^(publishers/)?(google(?=/models/|/gemini)|anthropic)/(models/)?|^models/", "");
    }

    @Override
    public boolean offers(Operation operation) {
        return GEMINI.offers(operation);
    }

    @Override
    public boolean takesBetaParameter(ProviderApi api) {
        return false;
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(ProviderApi.GEMINI, ProviderApi.MESSAGES, ProviderApi.CHAT);
    }

    /** Only an open-weight model has its publisher in its name, as in {@code meta/llama-4-scout-17b-16e-instruct-maas}. */
    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        if (model.startsWith("claude")) {
            return ProviderApi.MESSAGES;
        }
        return model.contains("/") ? ProviderApi.CHAT : ProviderApi.GEMINI;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        String parent =
                address.project() == null ? "" : "/projects/" + address.project() + "/locations/" + address.region();
        String model = UriUtils.encodePathSegment(route.model(), UTF_8);
        return address.baseUrl()
                + switch (route.api()) {
                    case MESSAGES -> "/v1" + parent + "/publishers/anthropic/models/" + claudeMethod(route, model);
                    case CHAT -> "/v1" + parent + "/endpoints/openapi" + OpenAiPaths.of(route);
                    default -> "/v1beta1" + parent + "/publishers/google/models/" + model + googleMethod(route);
                };
    }

    /** Only the first of Gemini's embedding models takes the format of Google's older ones. */
    @Override
    public EmbeddingsFormat embeddingsFormat(String model) {
        if (model.contains("/")) {
            return EmbeddingsFormat.OPENAI;
        }
        return model.startsWith("gemini-") && !model.endsWith("-001")
                ? EmbeddingsFormat.VERTEX_EMBED_CONTENT
                : EmbeddingsFormat.VERTEX_PREDICT;
    }

    @Override
    public @Nullable RequestEditor requestEditor(ProviderAddress address, ProviderRoute route) {
        return switch (route.api()) {
            case MESSAGES -> new VertexClaudeEditor(route.operation());
            case GEMINI -> route.operation().isEmbedding() ? null : new VertexGeminiEditor(route.operation());
            default -> null;
        };
    }

    @Override
    public @Nullable String modelsUrl(ProviderAddress address) {
        return null;
    }

    @Override
    public Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return GEMINI.authHeader(key, api);
    }

    @Override
    public IdentityService identityService() {
        return IdentityService.GOOGLE;
    }

    @Override
    public CacheRatios cacheRatios() {
        return GEMINI.cacheRatios();
    }

    private String googleMethod(ProviderRoute route) {
        if (!route.operation().isEmbedding()) {
            return GeminiAdapter.methodOf(route);
        }
        return embeddingsFormat(route.model()) == EmbeddingsFormat.VERTEX_PREDICT ? ":predict" : ":embedContent";
    }

    private static String claudeMethod(ProviderRoute route, String model) {
        if (route.operation() == Operation.COUNT_TOKENS) {
            return "count-tokens:rawPredict";
        }
        return model + (route.stream() ? ":streamRawPredict" : ":rawPredict");
    }
}
