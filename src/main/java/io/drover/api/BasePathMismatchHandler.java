package io.drover.api;

import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.stereotype.Component;

/**
 * Answers 404 to a path such as {@code /llmv1/models} when the base path is {@code /llm}. Spring
 * accepts such a path and then fails to parse it, so without this filter any caller could cause a
 * 500 and two stack traces in the log.
 */
@Component
@ConditionalOnProperty("spring.webflux.base-path")
final class BasePathMismatchHandler implements HttpHandlerDecoratorFactory {
    @Override
    public HttpHandler apply(HttpHandler next) {
        return (request, response) -> {
            try {
                request.getPath();
            } catch (IllegalArgumentException outsideBasePath) {
                response.setStatusCode(HttpStatus.NOT_FOUND);
                return response.setComplete();
            }
            return next.handle(request, response);
        };
    }
}
