package io.drover.mcp.upstream.http;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.McpServer;
import io.drover.gateway.upstream.ConnectErrorMessages;
import io.drover.mcp.upstream.McpConnection;
import io.drover.mcp.upstream.McpTransport;
import io.drover.mcp.upstream.NotAcceptedException;
import io.drover.mcp.upstream.PerKeyLimit;
import io.drover.mcp.upstream.ReplyLimits;
import io.drover.provider.HttpClientConfigurer;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.internal.shaded.reactor.pool.PoolAcquirePendingLimitException;
import reactor.netty.internal.shaded.reactor.pool.PoolAcquireTimeoutException;
import reactor.netty.resources.ConnectionProvider;

/** Holds one server's connection pool and credentials, and makes the HTTP requests to it. */
public final class HttpTransport implements McpTransport {

    /** @param longLived whether it gets a connection outside the pool, so that listeners take none from calls */
    record Request(HttpMethod method, Map<String, String> headers, byte[] body, boolean longLived) {}

    /**
     * Node and uvicorn close a connection after five idle seconds. A call that met such a close could not be repeated,
     * so Drover closes first.
     */
    private static final Duration MAX_IDLE_TIME = Duration.ofSeconds(4);

    /** Connections are replaced regularly, so that a change in DNS takes effect. */
    private static final Duration MAX_LIFE_TIME = Duration.ofMinutes(10);

    private static final Duration ACQUIRE_TIMEOUT = Duration.ofSeconds(2);
    private static final int MAX_SESSIONS = 2000;

    private final String url;
    private final ReplyLimits limits;
    private final ServerCredentials credentials;
    private final ConnectionProvider connections;
    private final PerKeyLimit shares;
    private final HttpClient pooled;
    private final HttpClient unpooled;

    /** This constructor blocks. */
    public HttpTransport(McpServer.Http settings, ReplyLimits limits) {
        this.url = settings.url().toString();
        this.limits = limits;
        this.credentials = new ServerCredentials(settings);
        this.connections = ConnectionProvider.builder(settings.connection().provider())
                .maxConnections(settings.connection().maxConnections())
                .pendingAcquireTimeout(ACQUIRE_TIMEOUT)
                .maxIdleTime(MAX_IDLE_TIME)
                .maxLifeTime(MAX_LIFE_TIME)
                .evictInBackground(MAX_IDLE_TIME.multipliedBy(10))
                .lifo()
                .build();
        // No key may take all the connections to the server.
        int maxPerKey = settings.connection().maxConnections() / 2;
        this.shares = new PerKeyLimit(
                maxPerKey,
                () -> FailureKind.POOL_FULL.because("This key already has " + maxPerKey + " requests running there."));
        // Reactor Netty would otherwise send a request again when a used connection is reset.
        this.pooled = HttpClientConfigurer.configure(HttpClient.create(connections), settings.connection(), null)
                .disableRetry(true);
        this.unpooled = HttpClientConfigurer.configure(HttpClient.newConnection(), settings.connection(), null);
        // Warming up loads native libraries and reads the resolver's files now, so that no event loop has to.
        pooled.warmup().block();
    }

    @Override
    public McpConnection connect() {
        return new HttpConnection(this, shares, limits);
    }

    @Override
    public int maxSessions() {
        return MAX_SESSIONS;
    }

    @Override
    public void close() {
        connections.disposeLater().subscribe();
    }

    /** Sends the request with the server's credentials, and once more with a new token if it is refused with 401. */
    <T> Flux<T> exchange(Request request, Function<HttpReply, Flux<T>> reader) {
        return credentials.get().flatMapMany(first -> {
            AtomicBoolean renewed = new AtomicBoolean();
            return send(request, first, reply -> {
                        renewed.set(reply.status() == 401 && credentials.renew(first));
                        return renewed.get() ? Flux.empty() : reader.apply(reply);
                    })
                    .concatWith(Flux.defer(() -> renewed.get()
                            ? credentials.get().flatMapMany(second -> send(request, second, reader))
                            : Flux.empty()));
        });
    }

    private <T> Flux<T> send(Request request, ServerCredentials.Grant grant, Function<HttpReply, Flux<T>> reader) {
        AtomicBoolean connected = new AtomicBoolean();
        return (request.longLived() ? unpooled : pooled)
                .headers(headers -> {
                    grant.headers().forEach(headers::set);
                    request.headers().forEach(headers::set);
                    headers.set(HttpHeaderNames.ACCEPT, "application/json, text/event-stream");
                    if (request.body().length > 0) {
                        headers.set(HttpHeaderNames.CONTENT_TYPE, "application/json");
                    }
                })
                .doOnRequest((sent, connection) -> connected.set(true))
                .request(request.method())
                .uri(url)
                .send((sent, out) -> request.body().length == 0 ? out : out.sendByteArray(Mono.just(request.body())))
                .response((response, body) -> reader.apply(new HttpReply(
                        response.status().code(), response.responseHeaders(), body.asByteArray(), grant.secrets())))
                .onErrorMap(
                        error -> !(error instanceof CallFailure || error instanceof NotAcceptedException),
                        error -> failureOf(error, connected.get()));
    }

    private static CallFailure failureOf(Throwable error, boolean connected) {
        if (error instanceof PoolAcquireTimeoutException || error instanceof PoolAcquirePendingLimitException) {
            return FailureKind.POOL_FULL.because("All the connections to it are in use.");
        }
        return connected
                ? FailureKind.DROPPED.because("The connection to it was lost.")
                : FailureKind.UNREACHABLE.because(ConnectErrorMessages.describe(error));
    }
}
