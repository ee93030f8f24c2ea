package io.drover.gateway.socket.responses;

import io.drover.gateway.call.CallHeaders;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Flux;

/** Presents a turn to the filters as an HTTP request, which has the key, address and headers of the socket's upgrade. */
final class TurnRequest extends ServerHttpRequestDecorator {

    private static final String BETA_HEADER = "openai-beta";

    private final HttpHeaders headers;
    private final List<ByteBuffer> body;

    TurnRequest(ServerHttpRequest upgrade, SocketTurn turn) {
        super(upgrade);
        body = turn.requestBody();
        headers = HttpHeaders.copyOf(upgrade.getHeaders());
        headers.remove(HttpHeaders.CONTENT_ENCODING);
        headers.setContentLength(body.stream().mapToLong(ByteBuffer::remaining).sum());

        // The provider is called over HTTP.
        List<String> betas = headers.getValuesAsList(BETA_HEADER).stream()
                .filter(beta -> !beta.startsWith("responses_websockets"))
                .toList();
        headers.remove(BETA_HEADER);
        betas.forEach(beta -> headers.add(BETA_HEADER, beta));
        if (turn.message().isCodexLite()) {
            headers.set("x-openai-internal-codex-responses-lite", "true");
        }

        // A session keeps its turns with the model and the account that can read their reasoning state.
        if (!turn.message().hasCacheKey()
                && new CallHeaders(headers).sessionOr(null).isEmpty()) {
            headers.set("x-drover-session", turn.chainId());
        }
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public Flux<DataBuffer> getBody() {
        return Flux.fromIterable(body).map(DefaultDataBufferFactory.sharedInstance::wrap);
    }
}
