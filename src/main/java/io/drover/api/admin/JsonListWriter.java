package io.drover.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.api.Page;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** Writes lists as replies, without holding more of a long one than the caller is about to read. */
@Component
final class JsonListWriter {
    /** The server asks for 128 pieces ahead of the socket, so each has to be small. */
    private static final int ITEMS_IN_A_PIECE = 16;

    private static final String OPENING = "{\"data\":[";

    private final JsonMapper json;

    JsonListWriter(JsonMapper json) {
        this.json = json;
    }

    Mono<Void> write(ServerHttpResponse response, Page<?> page) {
        return writePieces(response, Flux.just(json.writeValueAsString(page)));
    }

    /**
     * Writes the items in the shape of a {@link Page} that has them all. A failure before the first piece is an error
     * reply. After that it leaves the JSON unclosed, so that nobody takes a part of the list for the whole.
     */
    Mono<Void> stream(ServerHttpResponse response, Flux<?> items) {
        return writePieces(
                response,
                items.map(json::writeValueAsString)
                        .buffer(ITEMS_IN_A_PIECE)
                        .index((index, texts) -> (index == 0 ? OPENING : ",") + String.join(",", texts))
                        .defaultIfEmpty(OPENING)
                        .concatWithValues("]}"));
    }

    private static Mono<Void> writePieces(ServerHttpResponse response, Flux<String> pieces) {
        response.getHeaders().setContentType(MediaType.APPLICATION_JSON);
        return response.writeWith(pieces.map(piece -> response.bufferFactory().wrap(piece.getBytes(UTF_8))));
    }
}
