package io.drover.gateway.upstream;

import io.drover.limits.PriorityWaitQueue;
import io.drover.provider.HttpClientConfigurer;
import io.drover.provider.Provider;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;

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

    private final ConnectionProvider connections;
    private final HttpClient pooled;
    private final HttpClient unpooled;
    private final Map<EventLoop, HttpClient> byLoop = new ConcurrentHashMap<>();

    ProviderPool(Provider.ConnectionSettings link, @Nullable SslBundle bundle) {
        connections = ConnectionProvider.builder(link.provider())
                .maxConnections(Math.max(1, link.maxConnections() / LoopResources.DEFAULT_IO_WORKER_COUNT))
                .pendingAcquireMaxCount(PriorityWaitQueue.MAX_WAITING_CALLS)
                .pendingAcquireTimeout(WAIT_WHEN_FULL)
                .maxIdleTime(MAX_IDLE)
                .maxLifeTime(MAX_LIFE)
                .evictInBackground(MAX_IDLE)
                .lifo()
                .build();
        pooled = HttpClientConfigurer.configure(HttpClient.create(connections), link, bundle);
        unpooled = HttpClientConfigurer.configure(HttpClient.newConnection(), link, bundle);
        // Loads native libraries and reads the resolver's files here, and not on an event loop.
        pooled.warmup().block();
    }

    HttpClient client(EventLoop loop, boolean fresh) {
        return fresh ? unpooled.runOn(loop) : byLoop.computeIfAbsent(loop, pooled::runOn);
    }

    void close() {
        connections.disposeLater().subscribe();
    }
}
