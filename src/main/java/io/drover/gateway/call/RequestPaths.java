package io.drover.gateway.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;

/** Gives the path that Drover's routes are matched against. */
public final class RequestPaths {
    private RequestPaths() {}

    /** Returns the decoded path of a request, without the prefix that {@code spring.webflux.base-path} sets. */
    public static String of(ServerHttpRequest request) {
        return StringUtils.uriDecode(request.getPath().pathWithinApplication().value(), UTF_8);
    }
}
