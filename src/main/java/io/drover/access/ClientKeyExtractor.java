package io.drover.access;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;

/**
 * Extracts Drover keys from a request: from four headers, and from the {@code key} query
 * parameter.
 */
public final class ClientKeyExtractor {
    private static final String BEARER_PREFIX = "Bearer ";

    private ClientKeyExtractor() {}

    public static List<String> of(ServerHttpRequest request) {
        List<String> found = inHeaders(request);
        if (request.getURI().getRawQuery() != null) {
            addIfPresent(found, request.getQueryParams().getFirst("key"));
        }
        return found;
    }

    public static List<String> inHeaders(ServerHttpRequest request) {
        List<String> found = new ArrayList<>(2);
        String authorization = request.getHeaders().getFirst("authorization");
        addIfPresent(
                found,
                StringUtils.startsWithIgnoreCase(authorization, BEARER_PREFIX)
                        ? requireNonNull(authorization).substring(BEARER_PREFIX.length())
                        : authorization);
        addIfPresent(found, request.getHeaders().getFirst("x-api-key"));
        addIfPresent(found, request.getHeaders().getFirst("x-goog-api-key"));
        addIfPresent(found, request.getHeaders().getFirst("api-key"));
        return found;
    }

    private static void addIfPresent(List<String> found, @Nullable String value) {
        if (StringUtils.hasText(value)) {
            found.add(value);
        }
    }
}
