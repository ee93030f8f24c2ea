package io.drover.mcp.upstream;

import static io.drover.fuzz.Fuzzing.require;

import io.drover.common.CallFailure;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.ListKind;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of the fuzz target {@code mcpreply} that takes a message as the answer to a handshake and to each list. */
public final class ServerMessageChecks {
    private static final Requester REQUESTER = Requester.of("key");

    /** A server that sends the same message in answer to everything. */
    private record Repeating(ObjectNode message) implements McpConnection {
        @Override
        public Flux<ObjectNode> request(ObjectNode request, String keyId, Map<String, String> paramHeaders) {
            return listen(keyId);
        }

        @Override
        public Mono<Void> post(ObjectNode posted) {
            Json.toBytes(posted);
            return Mono.empty();
        }

        @Override
        public Flux<ObjectNode> listen(String keyId) {
            return Flux.just(message.deepCopy());
        }

        @Override
        public boolean hasStreamPerRequest() {
            return true;
        }

        @Override
        public Mono<Void> close() {
            return Mono.empty();
        }
    }

    private ServerMessageChecks() {}

    public static void check(ObjectNode message, ReplyLimits limits) {
        McpConnection server = new Repeating(message);
        runOrRefuse(new Handshake(server, REQUESTER)
                .run(Era.MODERN)
                .doOnNext(description -> require(description.capabilities().isObject(), "It has no capabilities")));
        ServerDescription description = new ServerDescription(Era.MODERN, Json.object(), MissingNode.getInstance(), "");
        Session session = new Session(server, description, REQUESTER.keyId(), Mono.never());
        for (ListKind kind : ListKind.values()) {
            runOrRefuse(new ListReader(session, REQUESTER, kind, limits).read());
        }
        if (JsonRpc.isResponse(message)) {
            ObjectNode answer = session.ask(REQUESTER, "ping", Json.object()).block();
            require(answer.path("id").isInt(), "The response does not have its request's id");
        }
    }

    private static void runOrRefuse(Mono<?> work) {
        work.onErrorComplete(error -> error instanceof CallFailure || error instanceof NotAcceptedException)
                .block();
    }
}
