package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.drover.catalog.Provider;
import io.drover.limits.WaitLine;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;
import reactor.netty.transport.ProxyProvider;

/**
 * One provider's connections. Each event loop has its share, so that a call's two sockets are on one thread and no
 * event crosses between threads.
 */
final class ProviderPool {
    /** Shorter than the minute after which common load balancers drop an idle connection. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(50);
    /** So that a change in DNS is followed. */
    private static final Duration MAX_LIFE = Duration.ofMinutes(10);

    private static final Duration WAIT_WHEN_FULL = Duration.ofSeconds(2);
    /** Only a backstop: the watchdog applies each model's own connect-timeout. */
    private static final int CONNECT_TIMEOUT_MILLIS = 120_000;

    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private final ConnectionProvider connections;
    private final HttpClient pooled;
    private final HttpClient unpooled;
    private final Map<EventLoop, HttpClient> byLoop = new ConcurrentHashMap<>();

    ProviderPool(Provider.Link link, @Nullable SslBundle bundle) {
        connections = ConnectionProvider.builder(link.provider())
                .maxConnections(Math.max(1, link.maxConnections() / LoopResources.DEFAULT_IO_WORKER_COUNT))
                .pendingAcquireMaxCount(WaitLine.MAX_WAITING)
                .pendingAcquireTimeout(WAIT_WHEN_FULL)
                .maxIdleTime(MAX_IDLE)
                .maxLifeTime(MAX_LIFE)
                .evictInBackground(MAX_IDLE)
                .lifo()
                .build();
        pooled = configured(HttpClient.create(connections), link, bundle);
        unpooled = configured(HttpClient.newConnection(), link, bundle);
        // Loads native libraries and reads the resolver's files here, and not on an event loop.
        pooled.warmup().block();
    }

    HttpClient client(EventLoop loop, boolean fresh) {
        return fresh ? unpooled.runOn(loop) : byLoop.computeIfAbsent(loop, pooled::runOn);
    }

    void close() {
        connections.disposeLater().subscribe();
    }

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
                    .secure(spec -> spec.sslContext((reactor.netty.tcp.SslProvider.GenericSslContextSpec<?>) tls));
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
                .port(parts.getPort() < 0 ? 80 : parts.getPort());
        if (at >= 0) {
            String[] login = authority.substring(0, at).split(":", 2);
            proxy.username(UriUtils.decode(login[0], UTF_8))
                    .password(user -> login.length == 1 ? "" : UriUtils.decode(login[1], UTF_8));
        }
    }
}
