package io.drover.mcp.relay;

import io.drover.access.KeyWatcher;
import io.drover.access.McpAccess;
import io.drover.common.FailureKind;
import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.McpMeta;
import io.drover.mcp.upstream.ServerDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.retry.Retry;
import tools.jackson.databind.node.ObjectNode;

/** Serves the streams that stay open: a modern client's {@code subscriptions/listen}, and a legacy client's GET. */
@Component
public final class ChangeStreams {

    private static final String ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
    private static final Duration MAX_WAIT_FOR_SERVERS = Duration.ofSeconds(1);

    private static final Retry REOPENING =
            Retry.backoff(Long.MAX_VALUE, Duration.ofSeconds(1)).maxBackoff(Duration.ofSeconds(15));

    private final Sinks.One<Boolean> draining = Sinks.one();
    private final HandshakeResponder handshakes;
    private final RequestForwarder forwarder;
    private final ClientSettingsStore settingsStore;
    private final LegacyClientInput legacyInput;
    private final KeyWatcher keyWatcher;

    ChangeStreams(
            HandshakeResponder handshakes,
            RequestForwarder forwarder,
            ClientSettingsStore settingsStore,
            LegacyClientInput legacyInput,
            KeyWatcher keyWatcher) {
        this.handshakes = handshakes;
        this.forwarder = forwarder;
        this.settingsStore = settingsStore;
        this.legacyInput = legacyInput;
        this.keyWatcher = keyWatcher;
    }

    /** Ends every stream, since none would end by itself. Clients open them again on another replica. */
    public void drain() {
        draining.tryEmitValue(true);
    }

    Flux<ObjectNode> listen(McpRequest request) {
        return handshakes.describe(request).flatMapMany(description -> {
            ChangeFilter filter =
                    ChangeFilter.granted(request.params().path("notifications"), description.capabilities());
            List<Mono<Void>> opened = new ArrayList<>();
            List<Flux<ObjectNode>> changes = new ArrayList<>();
            for (McpServer server : watchedServers(request)) {
                ChangeFilter own = filterFor(request, server, filter);
                if (!own.json().isEmpty()) {
                    Sinks.Empty<Void> open = Sinks.empty();
                    opened.add(open.asMono());
                    changes.add(from(request, server, own, open::tryEmitEmpty).filter(own::admits));
                }
            }
            // A change just after the acknowledgement would be lost if the servers' streams were not open yet.
            Mono<ObjectNode> acknowledgement = Mono.when(opened)
                    .timeout(MAX_WAIT_FOR_SERVERS, Mono.empty())
                    .thenReturn(JsonRpc.notification(ACKNOWLEDGED, Json.object().set("notifications", filter.json())));
            ObjectNode ending = Json.object();
            ending.putObject("_meta").set(McpMeta.SUBSCRIPTION_ID, request.id());
            return whileOpen(
                            request,
                            Flux.mergeSequential(
                                    acknowledgement, Flux.fromIterable(changes).flatMap(Function.identity())))
                    .doOnNext(message -> metaOf(message).set(McpMeta.SUBSCRIPTION_ID, request.id()))
                    .concatWith(request.answer(ending));
        });
    }

    Flux<ObjectNode> legacyStream(McpRequest request) {
        // Unlike a switch, this listens with the new settings before it stops, so a legacy server's stream stays open.
        Flux<ObjectNode> messages = handshakes
                .describe(request)
                .flatMapMany(description -> settingsStore
                        .watch(request)
                        .publish(settings -> settings.flatMap(current ->
                                withSettings(request, description, current).takeUntilOther(settings))));
        return whileOpen(request, messages);
    }

    private Flux<ObjectNode> withSettings(McpRequest request, ServerDescription description, ClientSettings settings) {
        ChangeFilter filter = ChangeFilter.forLegacyClient(settings.resources(), description.capabilities());
        return Flux.fromIterable(watchedServers(request))
                .flatMap(server -> forLegacyClient(request, server, filterFor(request, server, filter)))
                .filter(settings::admits);
    }

    private Flux<ObjectNode> forLegacyClient(McpRequest request, McpServer server, ChangeFilter filter) {
        Flux<ObjectNode> messages = from(request, server, filter, () -> {})
                .filter(message -> {
                    if (ChangeFilter.isChange(message)) {
                        return filter.admits(message);
                    }
                    return request.access().allowsWhole(server)
                            && (JsonRpc.isNotification(message)
                                    || request.client().canAnswer(message));
                })
                .doOnNext(message -> {
                    if (McpMeta.of(message) instanceof ObjectNode meta) {
                        meta.remove(McpMeta.SUBSCRIPTION_ID);
                    }
                });
        return legacyInput.relayRequests(request, forwarder.upstreamOf(server), messages);
    }

    /** Returns one server's messages. Its stream is opened again whenever it ends, so that it cannot end the client's. */
    private Flux<ObjectNode> from(McpRequest request, McpServer server, ChangeFilter filter, Runnable onOpen) {
        return Flux.defer(() -> forwarder.upstreamOf(server).listen(request.requester(), filter.json()))
                .doOnEach(signal -> onOpen.run())
                .filter(message -> !JsonRpc.method(message).equals(ACKNOWLEDGED) && !JsonRpc.isResponse(message))
                .concatWith(Mono.error(() -> FailureKind.DROPPED.because("The server ended its stream.")))
                .retryWhen(REOPENING);
    }

    private Flux<ObjectNode> whileOpen(McpRequest request, Flux<ObjectNode> messages) {
        Predicate<McpAccess> unchanged = access -> request.servers().stream()
                .allMatch(server -> access.findServer(server.name()).isPresent()
                        && access.allowsWhole(server) == request.access().allowsWhole(server));
        return keyWatcher
                .whileAccepted(request.exchange().getRequest(), unchanged, messages.concatWith(Flux.never()))
                .takeUntilOther(draining.asMono());
    }

    /** A stdio server has few processes, which idle clients of {@code /mcp} would otherwise take from those that call. */
    private static List<McpServer> watchedServers(McpRequest request) {
        return request.servers().stream()
                .filter(server -> request.server() != null || server.transport() instanceof McpServer.Http)
                .toList();
    }

    private static ChangeFilter filterFor(McpRequest request, McpServer server, ChangeFilter filter) {
        return request.access().allowsWhole(server) ? filter : filter.toolsOnly();
    }

    private static ObjectNode metaOf(ObjectNode notification) {
        ObjectNode params =
                notification.get("params") instanceof ObjectNode own ? own : notification.putObject("params");
        return params.get("_meta") instanceof ObjectNode own ? own : params.putObject("_meta");
    }
}
