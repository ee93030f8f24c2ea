package io.drover.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.api.Page;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes a list as a JSON reply. A long list is streamed, so that only the part that the caller is
 * about to read is in memory.
 */
@Component
final class JsonListWriter {
    /** The server requests 128 chunks ahead of the socket, so each chunk has to be small. */
    private static final int ITEMS_PER_CHUNK = 16;

    private static final String LIST_PREFIX = "{\"data\":[";

    private final JsonMapper json;

    JsonListWriter(JsonMapper json) {
        this.json = json;
    }

    Mono<Void> write(ServerHttpResponse response, Page<?> page) {
        return writeChunks(response, Flux.just(json.writeValueAsString(page)));
    }

    /**
     * Streams the items as a single {@link Page}. A failure before the first chunk becomes an error
     * reply. A later failure leaves the JSON unclosed, so that nobody mistakes a partial list for
     * the whole.
     */
    Mono<Void> stream(ServerHttpResponse response, Flux<?> items) {
        return writeChunks(
                response,
                items.map(json::writeValueAsString)
                        .buffer(ITEMS_PER_CHUNK)
                        .index((index, texts) -> (index == 0 ? LIST_PREFIX : ",") + String.join(",", texts))
                        .defaultIfEmpty(LIST_PREFIX)
                        .concatWithValues("]}"));
    }

    private static Mono<Void> writeChunks(ServerHttpResponse response, Flux<String> chunks) {
        response.getHeaders().setContentType(MediaType.APPLICATION_JSON);
        return response.writeWith(chunks.map(chunk -> response.bufferFactory().wrap(chunk.getBytes(UTF_8))));
    }
}
