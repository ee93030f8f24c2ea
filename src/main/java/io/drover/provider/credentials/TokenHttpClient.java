package io.drover.provider.credentials;

import static java.util.Objects.requireNonNull;

import io.drover.provider.CredentialSettings;
import io.drover.provider.HttpClientConfigurer;
import io.drover.provider.Provider;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;

/**
 * Sends the requests of the clouds' libraries with a provider's proxy and TLS settings. A request in plain HTTP goes to a
 * metadata server or to an agent on the node, so it never uses the proxy.
 */
public final class TokenHttpClient {

    public record Response(int status, HttpHeaders headers, byte[] body) {}

    private static final int MAX_REPLY_BYTES = 1024 * 1024;

    private final CredentialSettings settings;
    private final @Nullable SslBundle bundle;
    private final Duration timeout;

    public TokenHttpClient(CredentialSettings settings, @Nullable SslBundle bundle, Duration timeout) {
        this.settings = settings;
        this.bundle = bundle;
        this.timeout = timeout;
    }

    /** Sends a request on a new connection. This method blocks. */
    public Response send(String method, String url, Map<String, String> headers, byte[] body) throws IOException {
        UriComponents target = UriComponentsBuilder.fromUriString(url).build();
        HttpClient client = clientFor(target);
        try {
            // Warming up reads the resolver's files on this thread, so that no event loop has to.
            return requireNonNull(client.warmup()
                    .thenMany(client.headers(request -> headers.forEach(request::set))
                            .request(HttpMethod.valueOf(method))
                            .uri(url)
                            .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body)))
                            .response(TokenHttpClient::read))
                    .blockLast(timeout));
        } catch (RuntimeException e) {
            throw new IOException("The request to %s failed: %s"
                    .formatted(target.getHost(), NestedExceptionUtils.getMostSpecificCause(e)));
        }
    }

    private HttpClient clientFor(UriComponents target) {
        boolean tls = "https".equalsIgnoreCase(target.getScheme());
        Provider.Proxy proxy = tls ? settings.proxy().proxyFor(requireNonNull(target.getHost())) : null;
        return HttpClientConfigurer.configure(
                HttpClient.newConnection(),
                new Provider.ConnectionSettings(settings.provider(), tls, settings.sslBundle(), proxy, 1),
                bundle);
    }

    private static Mono<Response> read(HttpClientResponse response, ByteBufFlux body) {
        HttpHeaders headers = new HttpHeaders();
        response.responseHeaders().forEach(header -> headers.add(header.getKey(), header.getValue()));
        return body.asByteArray()
                .collect(ByteArrayOutputStream::new, (received, bytes) -> {
                    if (received.size() + bytes.length > MAX_REPLY_BYTES) {
                        throw new IllegalStateException("The reply is too large to hold a credential.");
                    }
                    received.writeBytes(bytes);
                })
                .map(received -> new Response(response.status().code(), headers, received.toByteArray()));
    }
}
