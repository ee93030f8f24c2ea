package io.drover.api.objects;

import io.drover.gateway.reply.SlicedBodyWriter;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/** Relays a provider's download to a caller, one piece at a time. */
final class DownloadWriter {
    private static final List<String> RELAYED_HEADERS =
            List.of("content-type", "content-length", "content-disposition");

    /** A file is whatever its owner uploaded, and must not run as a page on the dashboard's origin. */
    private static final Map<String, String> INERT_CONTENT_HEADERS =
            Map.of("x-content-type-options", "nosniff", "content-security-policy", "sandbox");

    private final ServerHttpResponse response;
    private final Map<String, String> headers = new HashMap<>(INERT_CONTENT_HEADERS);

    DownloadWriter(ServerHttpResponse response) {
        this.response = response;
    }

    void onHeaders(HttpHeaders received) {
        RELAYED_HEADERS.stream().filter(received::contains).forEach(name -> headers.put(name, received.get(name)));
    }

    Mono<Void> write(Flux<byte[]> pieces) {
        return pieces.defaultIfEmpty(new byte[0])
                .concatMap(this::write, 0)
                .doOnError(error -> closeIfBegun())
                .then();
    }

    /** The headers wait for the first piece, so that a failure before it can still be answered as an error. */
    private Mono<Void> write(byte[] piece) {
        if (!response.isCommitted()) {
            response.getHeaders().setAll(headers);
        }
        return SlicedBodyWriter.write(response, piece);
    }

    /** A reply that ended in the usual way would pass for the whole file. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void closeIfBegun() {
        if (response.isCommitted()) {
            ServerHttpResponseDecorator.<Connection>getNativeResponse(response)
                    .channel()
                    .close();
        }
    }
}
