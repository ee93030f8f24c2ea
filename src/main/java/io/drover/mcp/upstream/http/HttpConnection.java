package io.drover.mcp.upstream.http;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.McpHeaders;
import io.drover.mcp.upstream.McpConnection;
import io.drover.mcp.upstream.NotAcceptedException;
import io.drover.mcp.upstream.PerKeyLimit;
import io.drover.mcp.upstream.ReplyLimits;
import io.drover.mcp.upstream.http.HttpTransport.Request;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One session over Streamable HTTP. It holds no socket, only the headers that a legacy server's handshake gave. */
final class HttpConnection implements McpConnection {

    private static final byte[] NO_BODY = {};
    private static final JsonNode PING_ID = StringNode.valueOf("drover-ping");

    /** How long a response waits for the end of its stream, so that the connection can be used again. */
    private static final Duration DRAIN_TIME = Duration.ofMillis(50);

    private final HttpTransport transport;
    private final PerKeyLimit shares;
    private final ReplyLimits limits;
    private final Map<String, String> sessionHeaders = new ConcurrentHashMap<>();

    HttpConnection(HttpTransport transport, PerKeyLimit shares, ReplyLimits limits) {
        this.shares = shares;
        this.transport = transport;
        this.limits = limits;
    }

    @Override
    public Flux<ObjectNode> request(ObjectNode request, String keyId, Map<String, String> paramHeaders) {
        boolean listens = JsonRpc.method(request).equals("subscriptions/listen");
        Flux<ObjectNode> messages = Flux.using(
                () -> new MessageReader(limits, keyId, listens),
                reader -> {
                    Map<String, String> headers =
                            Era.of(request) == Era.MODERN ? modernHeaders(request, paramHeaders) : sessionHeaders;
                    Request post = new Request(HttpMethod.POST, headers, Json.toBytes(request), listens);
                    return untilResponse(
                            request, reader, transport.exchange(post, reply -> read(request, reader, reply)));
                },
                MessageReader::close);
        return listens ? messages : shares.within(keyId, messages);
    }

    @Override
    public Mono<Void> post(ObjectNode message) {
        return sendWithoutReply(HttpMethod.POST, Json.toBytes(message));
    }

    @Override
    public Flux<ObjectNode> listen(String keyId) {
        Request get = new Request(HttpMethod.GET, sessionHeaders, NO_BODY, true);
        return Flux.using(
                () -> new MessageReader(limits, keyId, true),
                reader -> transport.exchange(get, reply -> {
                    if (reply.isSuccess()) {
                        return reader.read(reply).filter(message -> message.has("method"));
                    }
                    // A server that offers no such stream has nothing to announce, and need not be asked again.
                    return switch (reply.status()) {
                        case 405 -> Flux.never();
                        // Some have no route for GET, so only a ping shows whether the session is gone.
                        case 404 ->
                            post(JsonRpc.request(PING_ID, "ping", Json.object()))
                                    .thenMany(Flux.never());
                        default -> failureIn(reply);
                    };
                }),
                MessageReader::close);
    }

    @Override
    public boolean hasStreamPerRequest() {
        return true;
    }

    @Override
    public Mono<Void> close() {
        return hasSession() ? sendWithoutReply(HttpMethod.DELETE, NO_BODY) : Mono.empty();
    }

    private Mono<Void> sendWithoutReply(HttpMethod method, byte[] body) {
        Request request = new Request(method, sessionHeaders, body, false);
        return transport
                .exchange(request, reply -> reply.isSuccess() ? Flux.<ObjectNode>empty() : failureIn(reply))
                .then();
    }

    private Flux<ObjectNode> read(ObjectNode request, MessageReader reader, HttpReply reply) {
        if (!reply.isSuccess()) {
            return reply.errorFor(request.path("id"), hasSession()).flux();
        }
        if (!JsonRpc.method(request).equals("initialize")) {
            return reader.read(reply);
        }
        String sessionId = reply.headers().get(McpHeaders.SESSION_ID);
        if (sessionId != null) {
            sessionHeaders.put(McpHeaders.SESSION_ID, sessionId);
        }
        return reader.read(reply).doOnNext(message -> {
            String version = Json.text(message.path("result"), "protocolVersion");
            if (Era.LEGACY.versions().contains(version)) {
                sessionHeaders.put(McpHeaders.PROTOCOL_VERSION, version);
            }
        });
    }

    /** Passes the messages on, and the response last. Whatever happens to the stream after the response is ignored. */
    private Flux<ObjectNode> untilResponse(ObjectNode request, MessageReader reader, Flux<ObjectNode> messages) {
        CompletableFuture<ObjectNode> response = new CompletableFuture<>();
        Mono<ObjectNode> awaited = Mono.fromFuture(response, true);
        return messages.doOnNext(message -> {
                    if (answers(message, request)) {
                        response.complete(message);
                    }
                })
                .filter(message -> !response.isDone() && message.has("method"))
                .takeUntilOther(awaited.delayElement(DRAIN_TIME))
                .onErrorComplete(error -> response.isDone() || (isLost(error) && canResume(request, reader)))
                .concatWith(Flux.defer(() -> response.isDone() ? awaited : resume(request, reader)));
    }

    /** A legacy server may close a stream early, and keep the rest for a GET. That does not run the request again. */
    private Flux<ObjectNode> resume(ObjectNode request, MessageReader reader) {
        if (!canResume(request, reader)) {
            return Flux.error(FailureKind.DROPPED.because("Its stream ended before the response."));
        }
        Map<String, String> headers = new HashMap<>(sessionHeaders);
        headers.put("Last-Event-ID", reader.takeLastEventId());
        Flux<ObjectNode> rest = transport
                .exchange(
                        new Request(HttpMethod.GET, headers, NO_BODY, false),
                        reply -> reply.isSuccess() ? reader.read(reply) : failureIn(reply))
                // The server did accept the request itself, which therefore must not be sent again.
                .onErrorMap(
                        NotAcceptedException.class,
                        refusal -> FailureKind.DROPPED.because("It lost the session before it answered."));
        return untilResponse(request, reader, rest.delaySubscription(reader.resumeDelay()));
    }

    private Flux<ObjectNode> failureIn(HttpReply reply) {
        return reply.errorFor(MissingNode.getInstance(), hasSession()).flux();
    }

    private boolean hasSession() {
        return sessionHeaders.containsKey(McpHeaders.SESSION_ID);
    }

    private static boolean canResume(ObjectNode request, MessageReader reader) {
        return Era.of(request) == Era.LEGACY && reader.hasLastEventId();
    }

    private static boolean isLost(Throwable error) {
        return error instanceof CallFailure failure && failure.kind() == FailureKind.DROPPED;
    }

    /** A server that could not read the request's id answers with an error that has none. */
    private static boolean answers(ObjectNode message, ObjectNode request) {
        JsonNode id = message.path("id");
        return JsonRpc.isResponse(message)
                && (id.equals(request.path("id")) || (message.has("error") && !message.hasNonNull("id")));
    }

    private static Map<String, String> modernHeaders(ObjectNode request, Map<String, String> paramHeaders) {
        Map<String, String> headers = new HashMap<>(paramHeaders);
        headers.put(McpHeaders.PROTOCOL_VERSION, Era.MODERN.newestVersion());
        headers.put(McpHeaders.METHOD, JsonRpc.method(request));
        McpHeaders.nameOf(request).ifPresent(name -> headers.put(McpHeaders.NAME, name));
        headers.replaceAll((name, value) -> McpHeaders.encode(value));
        return headers;
    }
}
