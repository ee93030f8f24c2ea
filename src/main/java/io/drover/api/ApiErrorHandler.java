package io.drover.api;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.CallFailureMapper;
import io.drover.gateway.call.RequestPaths;
import java.util.regex.Pattern;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/**
 * Writes every failure outside the gateway pipeline as an error in the caller's dialect. It also
 * keeps failures from reaching Spring's own handler, which would log the query and any key in it.
 */
@Component
@Order(-2)
class ApiErrorHandler implements WebExceptionHandler {
    private static final Pattern VERTEX_ROUTE = Pattern.compile(".*/projects/.+/locations/.*");
    private static final Pattern MEDIA_ROUTE = Pattern.compile(".*/(images|audio|videos|realtime)(/.*)?");

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        if (exchange.getResponse().isCommitted()) {
            return Mono.empty();
        }
        ServerHttpRequest request = exchange.getRequest();
        CallFailure failure = error instanceof ResponseStatusException statusException
                ? failureOf(statusException, request)
                : CallFailureMapper.of(error);
        return ErrorReplyWriter.write(exchange.getResponse(), failure, dialectOf(request));
    }

    static Dialect dialectOf(ServerHttpRequest request) {
        String path = RequestPaths.of(request);
        if (path.startsWith("/model/")
                || Endpoint.fromPath(path)
                        .filter(found -> found.errorDialect() == Dialect.CONVERSE)
                        .isPresent()) {
            return Dialect.CONVERSE;
        }
        if (request.getHeaders().containsHeader("anthropic-version") || path.contains("/v1/messages")) {
            return Dialect.MESSAGES;
        }
        return path.contains("/v1beta/") || request.getHeaders().containsHeader("x-goog-api-key")
                ? Dialect.GEMINI
                : Dialect.CHAT;
    }

    private static CallFailure failureOf(ResponseStatusException statusException, ServerHttpRequest request) {
        String path = RequestPaths.of(request);
        int status = statusException.getStatusCode().value();
        if (status != 404 && status != 405) {
            return status < 500
                    ? FailureKind.BAD_REQUEST.because(
                            requireNonNullElse(statusException.getReason(), "The request is malformed."))
                    : CallFailureMapper.of(statusException);
        }
        // Codex falls back to HTTP at once on this status, and on no other.
        if ("websocket".equalsIgnoreCase(request.getHeaders().getUpgrade())) {
            return FailureKind.UPGRADE_REFUSED.because("Drover does not serve WebSockets. Use POST.");
        }
        if (Endpoint.fromPath(path).isPresent()) {
            return FailureKind.WRONG_METHOD.because("This route takes POST.");
        }
        if (status == 405) {
            return FailureKind.WRONG_METHOD.because("This route does not take " + request.getMethod() + ".");
        }
        if (VERTEX_ROUTE.matcher(path).matches()) {
            return FailureKind.NOT_FOUND.because(
                    "Drover does not serve Vertex routes. Use /v1/messages or /v1beta/models.");
        }
        if (MEDIA_ROUTE.matcher(path).matches()) {
            return FailureKind.NOT_FOUND.because(
                    "Drover does not serve image, audio or video routes. Media inside a chat request is passed on.");
        }
        return FailureKind.NOT_FOUND.because(
                "Drover does not serve this route. It serves /v1/chat/completions, /v1/responses, /v1/embeddings,"
                        + " /v1/messages, /v1beta/models and /v1/models; not Vertex, image or audio routes.");
    }
}
