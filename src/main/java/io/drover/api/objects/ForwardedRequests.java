package io.drover.api.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.drover.gateway.upload.StreamedBody;
import io.drover.gateway.upstream.ProviderObjectClient;
import io.drover.ownership.OwnedId;
import io.drover.responses.StoredObject;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** Turns a caller's request for a stored object into the provider's, with only the parameters and headers that may pass. */
final class ForwardedRequests {
    private static final Set<String> FORWARDED_PARAMETERS = Set.of("after", "limit", "order", "include", "include[]");
    private static final Set<String> FORWARDED_HEADERS = Set.of("anthropic-version", "anthropic-beta");

    private ForwardedRequests() {}

    static ProviderObjectClient.Request of(
            ServerHttpRequest request, String[] pathSegments, byte[] json, @Nullable StreamedBody upload) {
        UriComponentsBuilder path = UriComponentsBuilder.newInstance();
        Stream.of(pathSegments).forEach(segment -> path.pathSegment(encodeSegment(segment)));
        request.getQueryParams().forEach((name, values) -> {
            if (FORWARDED_PARAMETERS.contains(name)) {
                values.stream()
                        .filter(Objects::nonNull)
                        .forEach(value -> path.queryParam(UriUtils.encode(name, UTF_8), UriUtils.encode(value, UTF_8)));
            }
        });
        Map<String, String> headers = FORWARDED_HEADERS.stream()
                .filter(request.getHeaders()::containsHeader)
                .collect(toMap(
                        name -> name,
                        name -> String.join(",", request.getHeaders().getOrEmpty(name))));
        return new ProviderObjectClient.Request(
                request.getMethod(), path.build().toUriString(), headers, json, upload);
    }

    /** An id of dots would lead to another of the provider's routes. */
    private static String encodeSegment(String segment) {
        if (!segment.matches("[\\w:=+-][\\w.:=+-]*")) {
            throw StoredObject.notFound(OwnedId.Kind.ITEM, segment);
        }
        return UriUtils.encode(segment, UTF_8);
    }
}
