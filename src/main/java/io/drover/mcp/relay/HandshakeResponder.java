package io.drover.mcp.relay;

import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.McpHeaders;
import io.drover.mcp.protocol.McpMeta;
import io.drover.mcp.upstream.ServerDescription;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Answers {@code initialize} and {@code server/discover}. On {@code /mcp} that needs no server, and so waits for none. */
@Component
final class HandshakeResponder {

    private final RequestForwarder forwarder;

    HandshakeResponder(RequestForwarder forwarder) {
        this.forwarder = forwarder;
    }

    Mono<ObjectNode> initialize(McpRequest request) {
        String wanted = Json.text(request.params(), "protocolVersion");
        return describe(request).flatMap(description -> {
            request.exchange()
                    .getResponse()
                    .getHeaders()
                    .set(McpHeaders.SESSION_ID, request.client().sessionId());
            return request.answer(resultOf(description)
                    .put(
                            "protocolVersion",
                            Era.LEGACY.versions().contains(wanted) ? wanted : Era.LEGACY.newestVersion())
                    .set("serverInfo", description.serverInfo()));
        });
    }

    Mono<ObjectNode> discover(McpRequest request) {
        return describe(request).flatMap(description -> {
            ObjectNode result = resultOf(description);
            Era.MODERN.versions().forEach(result.putArray("supportedVersions")::add);
            result.putObject("_meta").set(McpMeta.SERVER_INFO, description.serverInfo());
            return request.answer(result);
        });
    }

    /** Returns what the route offers to this key. */
    Mono<ServerDescription> describe(McpRequest request) {
        McpServer server = request.server();
        if (server == null) {
            return Mono.just(new ServerDescription(
                    request.client().era(), Capabilities.ofAllServers(), McpMeta.droverInfo(), ""));
        }
        return forwarder.upstreamOf(server).describe(request.requester()).map(own -> {
            ObjectNode capabilities = Capabilities.relayed(own.capabilities());
            return new ServerDescription(
                    own.era(),
                    request.hasWholeServer() ? capabilities : capabilities.retain("tools", "logging"),
                    own.serverInfo().isObject() ? own.serverInfo() : McpMeta.droverInfo(),
                    own.instructions());
        });
    }

    /** Gives the description if the route declares this capability, and refuses the method otherwise. */
    Mono<ServerDescription> require(McpRequest request, String capability) {
        return describe(request)
                .filter(description -> description.capabilities().has(capability))
                .switchIfEmpty(Mono.error(McpRefusal::ofMethod));
    }

    private static ObjectNode resultOf(ServerDescription description) {
        ObjectNode result = Json.object().set("capabilities", description.capabilities());
        return description.instructions().isEmpty() ? result : result.put("instructions", description.instructions());
    }
}
