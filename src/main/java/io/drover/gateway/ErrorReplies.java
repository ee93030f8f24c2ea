package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.dialect.ErrorReply;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Writes a failure as a whole reply, for the pipeline and the controllers alike. */
public final class ErrorReplies {
    private ErrorReplies() {}

    public static Mono<Void> write(ServerHttpResponse response, CallFailure failure, Dialect dialect) {
        ErrorReply reply = ErrorReply.of(failure, dialect);
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        return Deliver.write(response, reply.body().getBytes(UTF_8));
    }
}
