package io.drover.gateway.socket.responses;

import io.drover.access.RequestAuthenticator;
import io.drover.common.FailureKind;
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
    private final MemoryBudget requestMemory;
    private final MemoryBudget replyMemory;

    TurnRunner(CallRunner calls, RequestAuthenticator authenticator, HeapBudgets heap) {
        this.calls = calls;
        this.authenticator = authenticator;
        this.requestMemory = heap.requests();
        this.replyMemory = heap.replies();
    }

    /** The result fails if the turn is refused before any of its events has been sent. */
    Mono<Void> run(CallRequest upgrade, CallerSocket socket, SocketTurn turn) {
        if (turn.message().isWarmUp()) {
            return Mono.fromRunnable(() -> warmUp(upgrade.http(), socket, turn));
        }
        TurnRequest request = new TurnRequest(upgrade.http(), turn);
        checkSize(turn.message().size() + request.getHeaders().getContentLength());
        ServerWebExchange exchange =
                upgrade.exchange().mutate().request(request).build();
        return calls.run(
                        CallRequest.external(upgrade.endpoint(), exchange),
                        call -> new SocketReplySink(call, socket, turn, replyMemory))
                .then();
    }

    /** The message stays in memory beside its request, which would otherwise wait for memory that its own turn holds. */
    private void checkSize(long bytes) {
        long maxBytes = requestMemory.bounds().perKeyBytes();
        if (bytes > maxBytes) {
            throw FailureKind.TOO_LARGE.because(
                    "This message and the request made from it take more than a key's share of max-bytes-in-flight,"
                            + " which is " + maxBytes + " bytes. Send the turn over HTTP.");
        }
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
