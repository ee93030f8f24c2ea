package io.drover.gateway.socket;

import io.drover.access.RequestAuthenticator;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.gateway.body.HeapBudgets;
import io.drover.limits.MemoryBudget;
import io.netty.channel.Channel;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.WebsocketServerSpec;

/** Upgrades a caller's request to a WebSocket, if its key is valid and may open another. */
@Component
public final class SocketUpgrader {

    private final RequestAuthenticator authenticator;
    private final OpenSockets sockets;
    private final LiveConfig config;
    private final MemoryBudget requestMemory;

    SocketUpgrader(RequestAuthenticator authenticator, OpenSockets sockets, LiveConfig config, HeapBudgets heap) {
        this.authenticator = authenticator;
        this.sockets = sockets;
        this.config = config;
        this.requestMemory = heap.requests();
    }

    public static boolean isUpgrade(ServerHttpRequest request) {
        return HttpMethod.GET.equals(request.getMethod())
                && "websocket".equalsIgnoreCase(request.getHeaders().getUpgrade());
    }

    /**
     * Serves the socket until it closes.
     *
     * @throws CallFailure if the upgrade is refused
     */
    public Mono<Void> upgrade(ServerWebExchange exchange, Function<CallerSocket, SocketHandler> handlerFactory) {
        ServerHttpRequest request = exchange.getRequest();
        String keyId = authenticator.authenticate(request).get(0).id();
        checkHandshake(request.getHeaders());
        Settings settings = config.current().settings();
        Channel channel =
                ServerHttpRequestDecorator.<Connection>getNativeRequest(request).channel();
        sockets.admit(keyId, settings.websockets().maxPerKey(), channel);

        // Compression is declined, because each socket's zlib state would take native memory that no budget counts.
        WebsocketServerSpec spec = WebsocketServerSpec.builder()
                .maxFramePayloadLength((int)
                        Math.min(Integer.MAX_VALUE, settings.maxRequestSize().toBytes()))
                .handlePing(true)
                .build();
        HttpServerResponse response = ServerHttpResponseDecorator.getNativeResponse(exchange.getResponse());
        return exchange.getResponse()
                .setComplete()
                .then(Mono.defer(() -> response.sendWebsocket(
                        (inbound, outbound) -> {
                            CallerSocket socket = new CallerSocket(channel, outbound, keyId, settings, requestMemory);
                            sockets.add(socket, channel);
                            return socket.serve(inbound, handlerFactory.apply(socket));
                        },
                        spec)));
    }

    private static void checkHandshake(HttpHeaders headers) {
        if (headers.getConnection().stream().noneMatch("upgrade"::equalsIgnoreCase)
                || !headers.containsHeader("sec-websocket-key")
                || !"13".equals(headers.getFirst("sec-websocket-version"))) {
            throw FailureKind.BAD_REQUEST.because(
                    "A WebSocket upgrade needs Connection: Upgrade, Sec-WebSocket-Key and Sec-WebSocket-Version: 13.");
        }
    }
}
