package io.drover.gateway;

import io.drover.conversation.CallFailure;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Faults;
import io.drover.gateway.call.Reply;
import java.math.BigDecimal;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The one step that writes to the caller: the reply, or the failure in the caller's dialect. */
@Component
final class Deliver implements CallFilter {
    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        call.getResponse().getHeaders().set("x-drover-call-id", call.id());
        StreamDelivery stream = new StreamDelivery(call);
        call.onDelay(stream::keepAlive);
        return chain.filter(call)
                .then(Mono.defer(() -> reply(call, stream)))
                .onErrorResume(
                        error -> !call.getResponse().isCommitted() || stream.isOpen(),
                        error -> failure(call, Faults.of(error), stream));
    }

    private static Mono<Void> reply(Call call, StreamDelivery stream) {
        if (!stream.isOpen()) {
            describe(call);
        }
        if (call.reply() instanceof Reply.Streamed streamed) {
            return stream.send(streamed)
                    .then(Mono.fromSupplier(streamed.ending()))
                    .flatMap(ending -> call.settle().then(Mono.fromRunnable(() -> stream.finish(ending))));
        }
        HttpHeaders headers = call.getResponse().getHeaders();
        BigDecimal usd = call.bill().usd();
        if (usd != null) {
            headers.set("x-drover-cost-usd", usd.toPlainString());
        }
        headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
        return call.settle().then(Mono.defer(() -> {
            // A caller who stops reading would keep the reply in memory.
            call.onClose(call.awaitReader()::dispose);
            return write(call.getResponse(), ((Reply.Whole) call.reply()).body());
        }));
    }

    private static Mono<Void> failure(Call call, CallFailure failure, StreamDelivery stream) {
        call.fail(failure);
        if (stream.isOpen()) {
            return call.settle().then(Mono.fromRunnable(() -> stream.fail(failure)));
        }

        describe(call);
        return call.settle()
                .then(Mono.defer(() -> ErrorReplies.write(
                        call.getResponse(), failure, call.endpoint().dialect())));
    }

    private static void describe(Call call) {
        HttpHeaders headers = call.getResponse().getHeaders();
        headers.set("x-drover-attempts", Integer.toString(call.attempts().size()));
        call.replyHeaders().forEach(headers::set);
    }

    static Mono<Void> write(ServerHttpResponse response, byte[] body) {
        return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }
}
