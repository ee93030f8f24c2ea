package io.drover.gateway.socket;

import io.drover.access.RequestAuthenticator;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.RequestChannels;
import io.drover.limits.MemoryBudget;
import io.netty.channel.Channel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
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
     * @param protocol the subprotocol to select if the caller offers it
     * @param prepare is subscribed to once the key has been admitted. It gives the maker of the socket's handler, or fails
     *     to refuse the upgrade.
     * @throws CallFailure if the key or the handshake is refused
     */
    public Mono<Void> upgrade(
            ServerWebExchange exchange,
            @Nullable String protocol,
            Mono<Function<CallerSocket, SocketHandler>> prepare) {
        ServerHttpRequest request = exchange.getRequest();
        String keyId = authenticator.authenticate(request).get(0).id();
        checkHandshake(request);
        Settings settings = config.current().settings();

        // Compression is declined, because each socket's zlib state would take native memory that no budget counts.
        WebsocketServerSpec.Builder spec = WebsocketServerSpec.builder()
                .maxFramePayloadLength(MessageAssembler.Sender.CALLER.maxMessageBytes(settings))
                .handlePing(true);
        // Reactor Netty never starts the handler of a socket if it has been given subprotocols and can select none.
        if (protocol != null
                && request.getHeaders()
                        .getValuesAsList("sec-websocket-protocol")
                        .contains(protocol)) {
            spec.protocols(protocol);
        }
        return Mono.using(
                () -> sockets.admit(keyId, settings.websockets().maxPerKey()),
                place -> prepare.flatMap(handlers -> serve(exchange, spec.build(), keyId, settings, handlers)),
                Runnable::run);
    }

    private Mono<Void> serve(
            ServerWebExchange exchange,
            WebsocketServerSpec spec,
            String keyId,
            Settings settings,
            Function<CallerSocket, SocketHandler> handlers) {
        Channel channel = RequestChannels.of(exchange.getRequest());
        HttpServerResponse response = ServerHttpResponseDecorator.getNativeResponse(exchange.getResponse());
        Sinks.Empty<Void> closed = Sinks.empty();
        channel.closeFuture().addListener(done -> closed.tryEmitEmpty());
        return exchange.getResponse()
                .setComplete()
                .then(Mono.defer(() -> response.sendWebsocket(
                        (inbound, outbound) -> {
                            CallerSocket socket = new CallerSocket(channel, outbound, keyId, settings, requestMemory);
                            sockets.add(socket, channel);
                            return socket.serve(inbound, handlers.apply(socket));
                        },
                        spec)))
                // Reactor Netty reports the end of the handshake, and not that of the socket.
                .then(closed.asMono());
    }

    private static void checkHandshake(ServerHttpRequest request) {
        HttpHeaders headers = request.getHeaders();
        if (!isUpgrade(request)
                || headers.getConnection().stream().noneMatch("upgrade"::equalsIgnoreCase)
                || !headers.containsHeader("sec-websocket-key")
                || !"13".equals(headers.getFirst("sec-websocket-version"))) {
            throw FailureKind.BAD_REQUEST.because(
                    "A WebSocket upgrade needs Upgrade: websocket, Connection: Upgrade, Sec-WebSocket-Key and Sec-WebSocket-Version: 13.");
        }
    }
}
