package io.drover.gateway.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.translation.ErrorReply;
import io.drover.gateway.filter.call.ReplyDeliveryFilter;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Writes a failure as a whole reply, for the pipeline and the controllers alike. */
public final class ErrorReplyWriter {
    private ErrorReplyWriter() {}

    public static Mono<Void> write(ServerHttpResponse response, CallFailure failure, Dialect dialect) {
        ErrorReply reply = ErrorReply.of(failure, dialect);
        response.setRawStatusCode(reply.status());
        reply.headers().forEach(response.getHeaders()::set);
        return ReplyDeliveryFilter.write(response, reply.body().getBytes(UTF_8));
    }
}
