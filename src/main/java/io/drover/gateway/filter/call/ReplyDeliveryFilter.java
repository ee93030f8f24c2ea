package io.drover.gateway.filter.call;

import io.drover.common.CallFailure;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.Reply;
import io.drover.gateway.call.UnexpectedErrors;
import io.drover.gateway.reply.ErrorReplyWriter;
import io.drover.gateway.reply.SlicedBodyWriter;
import io.drover.gateway.reply.StreamWriter;
import io.drover.limits.MemoryBudget;
import java.math.BigDecimal;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The one step that writes to the caller: the reply, or the failure in the caller's dialect. */
@Component
public final class ReplyDeliveryFilter implements CallFilter {
    /** A reply up to this size costs less than its connection does, and is not counted. */
    private static final int UNCOUNTED = 4 * 1024;

    private static final int LARGEST_IN_ONE_WRITE = 256 * 1024;

    private final MemoryBudget replies;

    ReplyDeliveryFilter(HeapBudgets budgets) {
        this.replies = budgets.replies();
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        call.getResponse().getHeaders().set("x-drover-call-id", call.id());
        StreamWriter stream = new StreamWriter(call, replies);
        call.onDelay(stream::keepAlive);
        return chain.filter(call)
                .then(Mono.defer(() -> reply(call, stream)))
                .onErrorResume(
                        error -> !call.getResponse().isCommitted() || stream.isOpen(),
                        error -> failure(call, UnexpectedErrors.of(error), stream));
    }

    private Mono<Void> reply(Call call, StreamWriter stream) {
        if (!stream.isOpen()) {
            describe(call);
        }
        if (call.reply() instanceof Reply.Streamed streamed) {
            return stream.send(streamed)
                    .then(Mono.fromSupplier(streamed.ending()))
                    .flatMap(ending -> {
                        charge(call, StreamWriter.sizeOf(ending));
                        return call.settle().then(Mono.defer(() -> stream.finish(ending)));
                    });
        }
        HttpHeaders headers = call.getResponse().getHeaders();
        BigDecimal usd = call.bill().usd();
        if (usd != null) {
            headers.set("x-drover-cost-usd", usd.toPlainString());
        }
        headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
        byte[] body = ((Reply.Whole) call.reply()).body();
        charge(call, body.length);
        return call.settle().then(Mono.defer(() -> {
            // A caller who stops reading would keep the reply in memory.
            call.onClose(call.awaitReader()::dispose);
            if (body.length <= LARGEST_IN_ONE_WRITE || call.errand() != null) {
                return write(call.getResponse(), body);
            }
            headers.setContentLength(body.length);
            return SlicedBodyWriter.write(call.getResponse(), body);
        }));
    }

    /** Settling gives back the room in which the bytes were read or made, and this counts them until they have gone. */
    private void charge(Call call, long bytes) {
        if (bytes > UNCOUNTED) {
            MemoryBudget.Hold hold = replies.open(call.key().id());
            hold.forceResize(bytes);
            call.onClose(hold::close);
        }
    }

    private static Mono<Void> failure(Call call, CallFailure failure, StreamWriter stream) {
        call.fail(failure);
        if (stream.isOpen()) {
            return call.settle().then(Mono.fromRunnable(() -> stream.fail(failure)));
        }

        describe(call);
        return call.settle()
                .then(Mono.defer(() -> ErrorReplyWriter.write(
                        call.getResponse(), failure, call.endpoint().dialect())));
    }

    private static void describe(Call call) {
        HttpHeaders headers = call.getResponse().getHeaders();
        headers.set("x-drover-attempts", Integer.toString(call.attempts().size()));
        call.replyHeaders().forEach(headers::set);
    }

    public static Mono<Void> write(ServerHttpResponse response, byte[] body) {
        return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }
}
