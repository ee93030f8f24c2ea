package io.drover.mcp.relay;

import static java.util.Objects.requireNonNull;

import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.ListKind;
import java.util.Set;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Decides what each of a client's messages does, from its body alone. */
@Component
public final class McpDispatcher {

    private static final Set<String> LEGACY_ONLY =
            Set.of("initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe");
    private static final Set<String> MODERN_ONLY = Set.of("server/discover", "subscriptions/listen");

    /** A method that Drover does not know must not be another way to a tool or to its result. */
    private static final Pattern NEVER_PASSED = Pattern.compile("(?is)(tools|tasks)/.*|.*[^!-~].*");

    private final HandshakeResponder handshakes;
    private final ServerLists lists;
    private final NamedRequestRelay named;
    private final RequestForwarder forwarder;
    private final LegacySettingsRelay legacySettings;
    private final LegacyClientInput legacyInput;
    private final ModernClientInput modernInput;
    private final ChangeStreams streams;
    private final Mailbox mailbox;
    private final OpenRequests openRequests;

    McpDispatcher(
            HandshakeResponder handshakes,
            ServerLists lists,
            NamedRequestRelay named,
            RequestForwarder forwarder,
            LegacySettingsRelay legacySettings,
            LegacyClientInput legacyInput,
            ModernClientInput modernInput,
            ChangeStreams streams,
            Mailbox mailbox,
            OpenRequests openRequests) {
        this.handshakes = handshakes;
        this.lists = lists;
        this.named = named;
        this.forwarder = forwarder;
        this.legacySettings = legacySettings;
        this.legacyInput = legacyInput;
        this.modernInput = modernInput;
        this.streams = streams;
        this.mailbox = mailbox;
        this.openRequests = openRequests;
    }

    /** Returns the messages for the client. They end with the response, unless the client has cancelled the request. */
    public Flux<ObjectNode> answer(McpRequest request) {
        Flux<ObjectNode> messages = openRequests
                .counted(request.keyId(), Flux.defer(() -> route(request)))
                .doOnNext(message -> ResponseAdapter.adapt(request, message));
        return request.isModern()
                ? messages
                : messages.takeUntilOther(mailbox.receive(cancellationAddress(request, request.id())));
    }

    /** Returns the messages of a legacy client's GET. */
    public Flux<ObjectNode> stream(McpRequest request) {
        return openRequests.counted(request.keyId(), Flux.defer(() -> streams.legacyStream(request)));
    }

    /** Acts on a notification or a response. */
    public Mono<Void> accept(McpRequest request) {
        return switch (request.method()) {
            case "" -> legacyInput.accept(request);
            case "notifications/cancelled" ->
                mailbox.deliver(cancellationAddress(request, request.params().path("requestId")), Json.object())
                        .then();
            // Drover makes its own handshakes, and a server does not know the ids under which its requests went out.
            case "notifications/initialized", "notifications/progress" -> Mono.empty();
            case "notifications/roots/list_changed" -> notifyServers(request);
            default ->
                request.method().startsWith("notifications/") && passesUnknownMethods(request)
                        ? notifyServers(request)
                        : Mono.empty();
        };
    }

    private Publisher<ObjectNode> route(McpRequest request) {
        if ((request.isModern() ? LEGACY_ONLY : MODERN_ONLY).contains(request.method())) {
            throw McpRefusal.ofMethod();
        }
        if (ModernClientInput.isRetry(request)) {
            return modernInput.resume(request);
        }
        boolean merged = request.server() == null;
        return switch (request.method()) {
            case "initialize" -> handshakes.initialize(request);
            case "server/discover" -> handshakes.discover(request);
            case "ping" -> request.answer(Json.object());
            case "tools/list" -> handshakes.require(request, "tools").then(lists.answer(request, ListKind.TOOLS));
            case "tools/call" -> named.callTool(request);
            case "prompts/list" -> merged ? lists.answer(request, ListKind.PROMPTS) : forward(request);
            case "prompts/get" -> named.getPrompt(request);
            case "completion/complete" -> merged ? named.completePromptArgument(request) : forward(request);
            case "resources/list", "resources/templates/list", "resources/read" -> forward(request);
            case "resources/subscribe" -> legacySettings.subscribe(request);
            case "resources/unsubscribe" -> legacySettings.unsubscribe(request);
            case "logging/setLevel" -> legacySettings.setLogLevel(request);
            case "subscriptions/listen" -> streams.listen(request);
            default -> passesUnknownMethods(request) ? forward(request) : Flux.error(McpRefusal.ofMethod());
        };
    }

    /** Forwards a request as it is, if the key has the whole of the server. Otherwise, a list is empty. */
    private Publisher<ObjectNode> forward(McpRequest request) {
        if (request.hasWholeServer()) {
            return forwarder.forward(request, requireNonNull(request.server()), request);
        }
        ListKind kind = ListKind.ofMethod(request.method()).orElseThrow(McpRefusal::ofMethod);
        ObjectNode empty = Json.object();
        empty.putArray(kind.member());
        return request.answer(empty);
    }

    private Mono<Void> notifyServers(McpRequest request) {
        // The client is not kept waiting for a server that is silent.
        return Mono.fromRunnable(() -> openRequests
                .counted(
                        request.keyId(),
                        Flux.fromIterable(request.servers())
                                .flatMap(server -> forwarder
                                        .post(request, server, request.message())
                                        .onErrorComplete()))
                .onErrorComplete()
                .subscribe());
    }

    /** Drover cannot tell what such a method does, so it passes only where no tool is kept from the key. */
    private static boolean passesUnknownMethods(McpRequest request) {
        McpServer server = request.server();
        return server != null
                && request.hasWholeServer()
                && server.tools() == null
                && !server.pin()
                && !NEVER_PASSED.matcher(request.method()).matches();
    }

    private static String cancellationAddress(McpRequest request, JsonNode id) {
        return Mailbox.addressOf(request, "cancel", request.client().id(), id);
    }
}
