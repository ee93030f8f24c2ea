package io.drover.gateway.socket.responses;

import io.drover.dialect.Endpoint;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.RequestPaths;
import io.drover.gateway.socket.SocketUpgrader;
import io.drover.limits.MemoryBudget;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Serves an upgrade of the Responses route. */
@Component
public final class ResponsesSocketFilter implements GatewayFilter {

    private final SocketUpgrader upgrader;
    private final TurnRunner turns;
    private final MemoryBudget historyMemory;

    ResponsesSocketFilter(SocketUpgrader upgrader, TurnRunner turns, HeapBudgets heap) {
        this.upgrader = upgrader;
        this.turns = turns;
        this.historyMemory = heap.socketHistories();
    }

    public static boolean matches(ServerHttpRequest request) {
        return SocketUpgrader.isUpgrade(request)
                && Endpoint.fromPath(RequestPaths.of(request))
                        .filter(TurnRunner.RESPONSES::equals)
                        .isPresent();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return upgrader.upgrade(
                exchange,
                socket -> new ResponsesSession(
                        exchange, socket, new SocketHistory(historyMemory.open(socket.keyId())), turns));
    }
}
