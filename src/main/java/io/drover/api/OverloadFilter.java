package io.drover.api;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.RequestChannels;
import io.drover.limits.StartQueue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.resources.LoopResources;

/**
 * Passes callers' requests through the {@link StartQueue} of their event loop, before they are authenticated, routed or read.
 * It also keeps the requests that have started within what the heap can hold. Probes and the admin API pass at once. It
 * follows the CORS filter, so that a web page can read a refusal.
 */
@Component
@Order(CallerCorsFilter.ORDER + 1)
final class OverloadFilter implements WebFilter {

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    /** An estimate of the objects of one request. */
    private static final long REQUEST_BYTES = 4 * 1024;

    /** Netty reads at most this much of a body along with the headers, and no more until the request starts. */
    private static final long MAX_READ_AHEAD_BYTES = 64 * 1024;

    /** An open stream keeps about two thirds of this, and the rest is left for Drover itself and for the collector. */
    private static final long HEAP_BYTES_PER_OPEN_REQUEST = 40 * 1024;

    private final class WaitingRequest implements StartQueue.Request {

        private final Channel channel;
        private final long bytes;
        private final MonoSink<Boolean> mayStart;

        WaitingRequest(Channel channel, long declaredBytes, MonoSink<Boolean> mayStart) {
            this.channel = channel;
            this.bytes = REQUEST_BYTES
                    + (declaredBytes < 0 ? MAX_READ_AHEAD_BYTES : Math.min(declaredBytes, MAX_READ_AHEAD_BYTES));
            this.mayStart = mayStart;
        }

        @Override
        public long bytes() {
            return bytes;
        }

        @Override
        public boolean hasCallerLeft() {
            return !channel.isActive();
        }

        @Override
        public void start() {
            mayStart.success(true);
        }

        @Override
        public void refuse() {
            mayStart.success(false);
        }

        /** The server itself cancels the exchange of a closed connection. */
        @Override
        public void drop() {
            dropped.increment();
        }
    }

    private final ServedRoutes routes;
    private final long maxBytesPerLoop;
    private final Semaphore openSlots;
    private final Counter refused;
    private final Counter dropped;
    private final Map<EventLoop, StartScheduler> schedulers = new ConcurrentHashMap<>();

    @Autowired
    OverloadFilter(ServedRoutes routes, MeterRegistry registry) {
        this(routes, registry, HEAP_BYTES / 4 / LoopResources.DEFAULT_IO_WORKER_COUNT, (int)
                (HEAP_BYTES / HEAP_BYTES_PER_OPEN_REQUEST));
    }

    OverloadFilter(ServedRoutes routes, MeterRegistry registry, long maxBytesPerLoop, int maxOpenRequests) {
        this.routes = routes;
        this.maxBytesPerLoop = maxBytesPerLoop;
        this.openSlots = new Semaphore(maxOpenRequests);
        this.refused = registry.counter("drover.requests.shed", "reason", "overloaded");
        this.dropped = registry.counter("drover.requests.shed", "reason", "caller_left");
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (request.getPath().pathWithinApplication().value().startsWith(HealthController.PATH)
                || !routes.isForCallers(request)) {
            return chain.filter(exchange);
        }
        return awaitTurn(request)
                .flatMap(mayStart -> mayStart
                        ? start(exchange, chain)
                        : refuse(exchange, "Drover is getting more calls than it can serve."));
    }

    private Mono<Void> start(ServerWebExchange exchange, WebFilterChain chain) {
        return openSlots.tryAcquire()
                ? chain.filter(exchange).doFinally(signal -> openSlots.release())
                : refuse(exchange, "Drover has as many calls open as its heap allows.");
    }

    private Mono<Void> refuse(ServerWebExchange exchange, String reason) {
        refused.increment();
        CallFailure failure = FailureKind.OVERLOADED.because(reason + " Try again shortly.");
        return ErrorReplyWriter.write(
                exchange.getResponse(), failure, ApiErrorHandler.dialectOf(exchange.getRequest()));
    }

    private Mono<Boolean> awaitTurn(ServerHttpRequest request) {
        Channel channel = RequestChannels.of(request);
        return Mono.create(mayStart -> schedulerOf(channel.eventLoop())
                .add(new WaitingRequest(channel, request.getHeaders().getContentLength(), mayStart)));
    }

    private StartScheduler schedulerOf(EventLoop loop) {
        return schedulers.computeIfAbsent(loop, unused -> new StartScheduler(loop, new StartQueue(maxBytesPerLoop)));
    }
}
