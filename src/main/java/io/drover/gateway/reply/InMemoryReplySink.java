package io.drover.gateway.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.dialect.translation.ErrorReply;
import io.drover.gateway.call.Call;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** Keeps the reply to an internal call in memory. Internal calls are never streamed. */
public final class InMemoryReplySink implements WholeReplySink {
    private final Call call;
    private int status = 200;
    private byte[] body = {};

    public InMemoryReplySink(Call call) {
        this.call = call;
    }

    @Override
    public Mono<Void> sendWhole(byte[] body) {
        this.body = body;
        return Mono.empty();
    }

    @Override
    public Mono<Void> sendFailure(CallFailure failure) {
        ErrorReply error = ErrorReply.of(failure, call.endpoint().dialect());
        status = error.status();
        return sendWhole(error.body().getBytes(UTF_8));
    }

    /** Returns the result, once the call has ended. */
    public InternalCallResult result() {
        return new InternalCallResult(
                call.id(),
                status,
                body,
                call.attempts().bill().usd(),
                TimeUnit.NANOSECONDS.toMillis(call.scope().elapsedNanos()));
    }
}
