package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.drover.catalog.Provider;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.transport.ProxyProvider;

/** Sets a client up to reach one address: its TLS, its proxy and its limits. */
final class Links {
    /** Only a backstop: the watchdog applies each model's own connect-timeout. */
    private static final int CONNECT_TIMEOUT_MILLIS = 120_000;

    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private Links() {}

    static HttpClient configured(HttpClient plain, Provider.Link link, @Nullable SslBundle bundle) {
        HttpClient client = plain.compress(true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .httpResponseDecoder(decoder -> decoder.maxHeaderSize(MAX_HEADER_BYTES))
                .headers(headers -> headers.set(HttpHeaderNames.USER_AGENT, "drover"));
        if (link.tls()) {
            Http2SslContextSpec tls = Http2SslContextSpec.forClient().configure(context -> {
                if (bundle != null) {
                    context.keyManager(bundle.getManagers().getKeyManagerFactory())
                            .trustManager(bundle.getManagers().getTrustManagerFactory());
                    context.protocols(bundle.getOptions().getEnabledProtocols());
                }
            });
            client = client.protocol(HttpProtocol.H2, HttpProtocol.HTTP11)
                    .secure(spec -> spec.sslContext((reactor.netty.tcp.SslProvider.GenericSslContextSpec<?>) tls)
                            .handshakeTimeoutMillis(CONNECT_TIMEOUT_MILLIS));
        }
        URI proxy = link.proxy();
        return proxy == null ? client : client.proxy(spec -> through(proxy, spec));
    }

    private static void through(URI address, ProxyProvider.TypeSpec spec) {
        // Split by hand: URI has no parts for a host with an underscore, and Spring refuses some passwords.
        String authority = address.getRawAuthority();
        int at = authority.lastIndexOf('@');
        UriComponents parts = UriComponentsBuilder.fromUriString("//" + authority.substring(at + 1))
                .build();
        ProxyProvider.Builder proxy = spec.type(ProxyProvider.Proxy.HTTP)
                .host(requireNonNull(parts.getHost()))
                .port(parts.getPort() < 0 ? 80 : parts.getPort())
                .connectTimeoutMillis(CONNECT_TIMEOUT_MILLIS);
        if (at >= 0) {
            String[] login = authority.substring(0, at).split(":", 2);
            proxy.username(UriUtils.decode(login[0], UTF_8))
                    .password(user -> login.length == 1 ? "" : UriUtils.decode(login[1], UTF_8));
        }
    }
}
