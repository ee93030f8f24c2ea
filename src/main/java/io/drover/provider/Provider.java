package io.drover.provider;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.ProviderApi;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderError;
import io.drover.provider.spi.ProviderRoute;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A configured provider. It combines its own settings with the adapter for its type, to address and authenticate
 * requests and to classify errors.
 *
 * @param keys at least one key; a provider that takes none has one {@link ProviderKey#isAbsent() absent} key
 * @param credentials null unless a cloud's credentials take the place of keys
 * @param headers the configured headers, which are sent with every request
 * @param allowedBetas the betas that may pass to a cloud, beside those that it is known to take
 */
public record Provider(
        String name,
        ProviderType type,
        ProviderAddress address,
        List<ProviderKey> keys,
        @Nullable CredentialSettings credentials,
        Map<String, String> headers,
        List<String> allowedBetas,
        ConnectionSettings connection) {

    /** The settings that affect a connection. A reload that leaves them equal keeps the connection pool. */
    public record ConnectionSettings(
            String provider,
            boolean tls,
            @Nullable String sslBundle,
            @Nullable Proxy proxy,
            int maxConnections) {}

    /** An HTTP proxy. The {@code user} is null if the proxy takes no login. */
    public record Proxy(String host, int port, @Nullable String user, String password) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    public ProviderAdapter adapter() {
        return type.adapter();
    }

    /**
     * Returns the type whose habits, errors and models this provider has. For an {@code openai-compatible} provider,
     * that is the type whose host is in its base URL, if there is one. Its routes remain those of its own type.
     */
    public ProviderType knownType() {
        return type == ProviderType.OPENAI_COMPATIBLE
                ? KnownHosts.sellerAt(address.baseUrl())
                        .map(KnownHosts.Seller::chatType)
                        .orElse(type)
                : type;
    }

    /** Returns the name of the company whose prices hold here. It is the type's label if no other is known. */
    public String seller() {
        return switch (type) {
            case AZURE_OPENAI, AZURE_ANTHROPIC -> "azure";
            // People also point these types at other companies' servers.
            case OPENAI_COMPATIBLE, OPENAI, ANTHROPIC ->
                KnownHosts.sellerAt(address.baseUrl())
                        .map(KnownHosts.Seller::name)
                        .orElse(type.label());
            default -> type.label();
        };
    }

    /** Returns the URL to which an attempt is posted. */
    public String url(ProviderRoute route) {
        return adapter().url(address, route);
    }

    /** Returns the URL that cancels a background response. */
    public String cancelUrl(String responseId) {
        return objectUrl(OpenAiPaths.cancel(responseId));
    }

    /** Returns the URL of a stored object, given its path below OpenAI's base URL. */
    public String objectUrl(String path) {
        return adapter().objectUrl(address, path);
    }

    /** Returns the URL of the provider's list of models, which is free to read but needs a valid key, if it has one. */
    public @Nullable String modelsUrl() {
        return adapter().modelsUrl(address);
    }

    /** Adds a key to a request's headers. A configured header of the same name replaces it. */
    public void authenticate(ProviderKey key, ProviderApi api, Map<String, String> requestHeaders) {
        if (!key.isAbsent()) {
            Map.Entry<String, String> auth = adapter().authHeader(key.secret(), api);
            requestHeaders.putIfAbsent(auth.getKey(), auth.getValue());
        }
    }

    /**
     * Adds the configured headers and the adapter's default headers to a request's headers. Configured betas
     * are appended to the caller's, and any other configured header replaces the caller's.
     */
    public void addHeaders(Map<String, String> requestHeaders) {
        headers.forEach((configuredName, value) -> {
            String name = configuredName.toLowerCase(Locale.ROOT);
            requestHeaders.merge(
                    name,
                    value,
                    (existing, configured) -> name.endsWith("-beta") ? existing + "," + configured : configured);
        });
        adapter().defaultHeaders().forEach(requestHeaders::putIfAbsent);
    }

    /**
     * Converts an error from this provider to a failure.
     *
     * @param dialect the dialect in which the request was sent
     * @param status the HTTP status, which is 200 for an error inside a stream or a successful reply
     * @param retryAfter the wait that the response's headers ask for, if any
     */
    public CallFailure classifyError(Dialect dialect, int status, ProviderError error, @Nullable Duration retryAfter) {
        return ProviderErrorClassifier.classify(knownType().adapter(), dialect, status, error, retryAfter);
    }

    /** Removes this provider's keys from a text, because providers quote a refused key in their errors. */
    public String redact(String text) {
        String redacted = text;
        for (ProviderKey key : keys) {
            redacted = key.redact(redacted);
        }
        return redacted;
    }

    @Override
    public String toString() {
        return name;
    }
}
