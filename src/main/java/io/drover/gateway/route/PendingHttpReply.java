package io.drover.gateway.route;

import io.drover.gateway.reply.HttpReplySink;
import io.drover.gateway.runner.CallExecution;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Hands a call from the {@link HttpCallStarter}, which starts it, to the {@link ReplyWriteFilter}, which ends it. */
final class PendingHttpReply {
    private static final String ATTRIBUTE = PendingHttpReply.class.getName();

    private final ServerHttpResponse response;
    private final Disposable.Swap closer = Disposables.swap();
    private volatile @Nullable CallExecution<HttpReplySink> execution;

    private PendingHttpReply(ServerHttpResponse response) {
        this.response = response;
    }

    static PendingHttpReply attachTo(ServerWebExchange exchange) {
        PendingHttpReply reply = new PendingHttpReply(exchange.getResponse());
        exchange.getAttributes().put(ATTRIBUTE, reply);
        return reply;
    }

    static PendingHttpReply of(ServerWebExchange exchange) {
        return exchange.getRequiredAttribute(ATTRIBUTE);
    }

    ServerHttpResponse response() {
        return response;
    }

    /** Closes an earlier call of this exchange, which exists only if a user's retry filter has given it up. */
    void discardEarlierCall() {
        CallExecution<HttpReplySink> earlier = execution;
        if (earlier != null) {
            earlier.sink().undoPrepare();
            closer.update(null);
        }
    }

    void setExecution(CallExecution<HttpReplySink> started) {
        execution = started;
        closer.update(started::close);
    }

    /** Sends the reply, unless a user's filter has answered in Drover's place. */
    Mono<Void> deliver() {
        CallExecution<HttpReplySink> current = execution;
        return current == null || current.sink().isPreempted() ? Mono.empty() : current.deliver();
    }

    void close() {
        closer.dispose();
    }
}
