package io.drover.mcp.relay;

import static java.util.Objects.requireNonNull;

import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves a legacy client's {@code logging/setLevel}, {@code resources/subscribe} and {@code resources/unsubscribe}. A
 * modern server has none of them, and a legacy server's session is shared by the clients of a key. So Drover keeps the
 * settings and filters by them, and only ever asks a server to send more.
 */
@Component
final class LegacySettingsRelay {

    private final HandshakeResponder handshakes;
    private final RequestForwarder forwarder;
    private final ClientSettingsStore store;

    LegacySettingsRelay(HandshakeResponder handshakes, RequestForwarder forwarder, ClientSettingsStore store) {
        this.handshakes = handshakes;
        this.forwarder = forwarder;
        this.store = store;
    }

    Flux<ObjectNode> setLogLevel(McpRequest request) {
        return relay(request.withParams(params -> params.put("level", "debug")), "logging", store.setLogLevel(request));
    }

    Flux<ObjectNode> subscribe(McpRequest request) {
        return relay(request, "resources", store.setSubscribed(request, true));
    }

    Mono<ObjectNode> unsubscribe(McpRequest request) {
        return handshakes
                .require(request, "resources")
                .flatMap(description -> store.setSubscribed(request, false))
                .then(request.answer(Json.object()));
    }

    private Flux<ObjectNode> relay(McpRequest request, String capability, Mono<Void> save) {
        return handshakes
                .require(request, capability)
                .flatMapMany(description -> description.era() == Era.LEGACY
                        ? forwarder.send(request, requireNonNull(request.server()))
                        : request.answer(Json.object()))
                .delayUntil(message -> message.has("result") ? save : Mono.empty());
    }
}
