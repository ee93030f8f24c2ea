package io.drover.gateway.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.translation.ErrorReply;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Writes a failure as a whole HTTP reply, for calls and for controllers alike. */
public final class ErrorReplyWriter {
    private ErrorReplyWriter() {}

    public static Mono<Void> write(ServerHttpResponse response, CallFailure failure, Dialect dialect) {
        return response.writeWith(Mono.just(response.bufferFactory().wrap(prepare(response, failure, dialect))));
    }

    /** Sets the status and headers, and returns the body that is still to be written. */
    static byte[] prepare(ServerHttpResponse response, CallFailure failure, Dialect dialect) {
        ErrorReply reply = ErrorReply.of(failure, dialect);
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        return reply.body().getBytes(UTF_8);
    }
}
