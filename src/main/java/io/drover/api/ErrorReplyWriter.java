package io.drover.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.translation.ErrorReply;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Writes a failure that happened outside a call, such as in a controller, as a whole HTTP reply. */
final class ErrorReplyWriter {
    private ErrorReplyWriter() {}

    static Mono<Void> write(ServerHttpResponse response, CallFailure failure, Dialect dialect) {
        ErrorReply reply = ErrorReply.of(failure, dialect);
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        return response.writeWith(
                Mono.just(response.bufferFactory().wrap(reply.body().getBytes(UTF_8))));
    }
}
