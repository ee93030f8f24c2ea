package io.drover.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * A configured provider.
 *
 * @param keys never empty: a server that takes no key has one {@link ProviderKey#isAbsent() absent} key
 */
public record Provider(
        String name,
        ProviderType type,
        String baseUrl,
        List<ProviderKey> keys,
        Map<String, String> headers,
        @Nullable String apiVersion,
        ConnectionSettings connection) {

    /** All that shapes a connection. A reload that leaves it equal keeps the pool. */
    public record ConnectionSettings(
            String provider,
            boolean tls,
            @Nullable String sslBundle,
            @Nullable Proxy proxy,
            int maxConnections) {}

    /** An HTTP proxy. {@code user} is null if it takes no login. */
    public record Proxy(String host, int port, @Nullable String user, String password) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** Where a call goes. {@code model} is the provider's own name for it. */
    public String url(Dialect dialect, Operation operation, String model, boolean stream) {
        boolean counts = operation == Operation.COUNT_TOKENS;
        return switch (dialect) {
            case CHAT -> openAiUrl(operation.isEmbedding() ? "/embeddings" : "/chat/completions", model);
            case RESPONSES -> openAiUrl(counts ? "/responses/input_tokens" : "/responses", null);
            case MESSAGES -> baseUrl + (counts ? "/v1/messages/count_tokens" : "/v1/messages");
            case GEMINI -> baseUrl + "/v1beta/models/" + segment(model) + geminiMethod(operation, stream);
        };
    }

    /** Where a background response is cancelled. */
    public String cancelUrl(String responseId) {
        return openAiUrl("/responses/" + segment(responseId) + "/cancel", null);
    }

    /** The provider's list of models: a free call that needs a good key. */
    public String modelsUrl() {
        return switch (type.nativeDialect()) {
            case MESSAGES -> baseUrl + "/v1/models";
            case GEMINI -> baseUrl + "/v1beta/models";
            case CHAT, RESPONSES -> openAiUrl("/models", null);
        };
    }

    /** Adds the key and the configured headers. Configured betas join the caller's; other headers replace the caller's. */
    public void addHeaders(ProviderKey key, Map<String, String> to) {
        if (!key.isAbsent()) {
            Map.Entry<String, String> auth = type.authHeader(key.secret());
            to.put(auth.getKey(), auth.getValue());
        }
        headers.forEach((written, value) -> {
            String name = written.toLowerCase(Locale.ROOT);
            to.merge(name, value, (theirs, ours) -> name.endsWith("-beta") ? theirs + "," + ours : ours);
        });
        if (type.nativeDialect() == Dialect.MESSAGES) {
            to.putIfAbsent("anthropic-version", "2023-06-01");
        }
    }

    /** Providers quote a refused key in their errors. */
    public String redact(String text) {
        String redacted = text;
        for (ProviderKey key : keys) {
            redacted = key.redact(redacted);
        }
        return redacted;
    }

    private String openAiUrl(String path, @Nullable String deployment) {
        if (type != ProviderType.AZURE_OPENAI) {
            return baseUrl + path;
        }
        if (apiVersion == null) {
            return baseUrl + "/openai/v1" + path;
        }
        String place = deployment == null ? "" : "/deployments/" + segment(deployment);
        return baseUrl + "/openai" + place + path + "?api-version=" + apiVersion;
    }

    private static String geminiMethod(Operation operation, boolean stream) {
        return switch (operation) {
            case GENERATE -> stream ? ":streamGenerateContent?alt=sse" : ":generateContent";
            case COUNT_TOKENS -> ":countTokens";
            case EMBED -> ":embedContent";
            case EMBED_BATCH -> ":batchEmbedContents";
        };
    }

    private static String segment(String name) {
        return UriUtils.encode(name, UTF_8);
    }

    @Override
    public String toString() {
        return name;
    }
}
