package io.drover.gateway.socket.responses;

import io.drover.access.RequestAuthenticator;
import io.drover.common.Ids;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.CallRequest;
import io.drover.gateway.runner.CallRunner;
import io.drover.gateway.socket.CallerSocket;
import io.drover.limits.MemoryBudget;
import java.util.List;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs one turn of a socket: a warm-up in place, and any other as a call. */
@Component
final class TurnRunner {

    private final CallRunner calls;
    private final RequestAuthenticator authenticator;
    private final MemoryBudget replyMemory;

    TurnRunner(CallRunner calls, RequestAuthenticator authenticator, HeapBudgets heap) {
        this.calls = calls;
        this.authenticator = authenticator;
        this.replyMemory = heap.replies();
    }

    /** The result fails if the turn is refused before any of its events has been sent. */
    Mono<Void> run(CallRequest upgrade, CallerSocket socket, SocketTurn turn) {
        if (turn.message().isWarmUp()) {
            return Mono.fromRunnable(() -> warmUp(upgrade.http(), socket, turn));
        }
        ServerWebExchange exchange = upgrade.exchange()
                .mutate()
                .request(new TurnRequest(upgrade.http(), turn))
                .build();
        return calls.run(
                        CallRequest.external(upgrade.endpoint(), exchange),
                        call -> new SocketReplySink(call, socket, turn, replyMemory))
                .then();
    }

    private void warmUp(ServerHttpRequest upgrade, CallerSocket socket, SocketTurn turn) {
        authenticator.authenticate(upgrade);
        String responseId = Ids.next("resp_");
        turn.remember(responseId, List.of());
        for (String event : SocketEvents.warmUp(responseId, turn.message().model())) {
            socket.sendNotice(SocketEvents.inStream(event, turn.message().streamId()));
        }
    }
}
