package io.drover.mcp.upstream.stdio;

import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.McpHeaders;
import io.drover.mcp.protocol.McpMeta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import tools.jackson.databind.node.ObjectNode;

/** Gives each message on a process's one output to the request that it belongs to. */
final class StdioRouter {

    private record Pending(ObjectNode request, FluxSink<ObjectNode> sink) {}

    private static final int MAX_UNREAD_MESSAGES = 1024;

    /** The requests are in the order in which they were sent. */
    private final Map<String, Pending> pending = Collections.synchronizedMap(new LinkedHashMap<>());

    private final Set<FluxSink<ObjectNode>> listeners = ConcurrentHashMap.newKeySet();

    Flux<ObjectNode> messagesFor(ObjectNode request) {
        String id = Json.text(request, "id");
        return bounded(sink -> {
            Pending entry = new Pending(request, sink);
            pending.put(id, entry);
            sink.onDispose(() -> pending.remove(id, entry));
        });
    }

    Flux<ObjectNode> otherMessages() {
        return bounded(sink -> {
            listeners.add(sink);
            sink.onDispose(() -> listeners.remove(sink));
        });
    }

    /** Returns false if nobody takes the message. */
    boolean route(ObjectNode message) {
        String id = requestIdIn(message);
        Pending owner = id.isEmpty() ? likelyOwnerOf(message) : pending.get(id);
        if (owner != null) {
            // The receiver may change the message.
            boolean isLast = JsonRpc.isResponse(message);
            owner.sink().next(message);
            if (isLast) {
                owner.sink().complete();
            }
            return true;
        }
        if (!id.isEmpty() || JsonRpc.isResponse(message)) {
            return false;
        }
        listeners.forEach(listener -> listener.next(message.deepCopy()));
        return !listeners.isEmpty();
    }

    /** Fails every request, and ends the other messages. */
    void end(Supplier<Throwable> failure) {
        pendingNow().forEach(each -> each.sink().error(failure.get()));
        listeners.forEach(FluxSink::complete);
    }

    /** Returns an empty string if the message names no request. */
    private static String requestIdIn(ObjectNode message) {
        if (JsonRpc.isResponse(message)) {
            return Json.text(message, "id");
        }
        return JsonRpc.method(message).equals("notifications/progress")
                ? Json.text(message.path("params"), McpMeta.PROGRESS_TOKEN)
                : Json.text(McpMeta.of(message), McpMeta.SUBSCRIPTION_ID);
    }

    /**
     * A server's own requests and logs do not say which call caused them. A legacy process serves one key, so they go to
     * its newest call. A modern process serves all keys, and none of them may get what could be another's.
     */
    private @Nullable Pending likelyOwnerOf(ObjectNode message) {
        if (!JsonRpc.isRequest(message) && !JsonRpc.method(message).equals("notifications/message")) {
            return null;
        }
        return pendingNow().stream()
                .filter(each -> Era.of(each.request()) == Era.LEGACY
                        && McpHeaders.nameOf(each.request()).isPresent())
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    private List<Pending> pendingNow() {
        return new ArrayList<>(pending.values());
    }

    /** The process is never made to wait for one slow caller, because the other callers would wait too. */
    private static Flux<ObjectNode> bounded(Consumer<FluxSink<ObjectNode>> register) {
        return Flux.create(register)
                .onBackpressureBuffer(MAX_UNREAD_MESSAGES)
                .onErrorMap(
                        Exceptions::isOverflow,
                        error -> FailureKind.BAD_REPLY.because("It sent messages faster than the caller read them."));
    }
}
