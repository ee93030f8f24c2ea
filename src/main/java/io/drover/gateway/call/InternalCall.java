package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import io.drover.access.ClientKey;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import reactor.core.publisher.Mono;

/** A Chat call that Drover makes for a caller inside another of its requests: an entry of a batch, or a summary. It has that request's connection and keys, a body of its own, and a response that is kept and not sent. */
public final class InternalCall extends ServerWebExchangeDecorator {
    /** @param costUsd absent if the price is unknown */
    public record Result(
            String callId,
            int status,
            byte[] body,
            @Nullable BigDecimal costUsd,
            long latencyMs) {}

    private final List<ClientKey> keys;
    private final byte[] body;
    private final ServerHttpRequest request;
    private final KeptResponse response;
    private @Nullable Call call;

    public InternalCall(ServerWebExchange parent, List<ClientKey> keys, HttpHeaders headers, byte[] body) {
        super(parent);
        this.keys = keys;
        this.body = body;
        this.response = new KeptResponse(parent.getResponse());
        this.request = new ServerHttpRequestDecorator(parent.getRequest()) {
            @Override
            public HttpHeaders getHeaders() {
                return headers;
            }
        };
    }

    public List<ClientKey> keys() {
        return keys;
    }

    public byte[] body() {
        return body;
    }

    @Override
    public ServerHttpRequest getRequest() {
        return request;
    }

    @Override
    public ServerHttpResponse getResponse() {
        return response;
    }

    /** Once its call has ended. */
    public Result result() {
        Call ended = requireNonNull(call);
        return new Result(
                ended.id(),
                response.status,
                response.body,
                ended.bill().usd(),
                TimeUnit.NANOSECONDS.toMillis(ended.elapsedNanos()));
    }

    void runsAs(Call call) {
        this.call = call;
    }

    private static final class KeptResponse extends ServerHttpResponseDecorator {
        private final HttpHeaders headers = new HttpHeaders();
        private int status = 200;
        private byte[] body = {};

        KeptResponse(ServerHttpResponse parent) {
            super(parent);
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public boolean setRawStatusCode(@Nullable Integer code) {
            status = requireNonNull(code);
            return true;
        }

        @Override
        public boolean isCommitted() {
            return false;
        }

        @Override
        public Mono<Void> writeWith(org.reactivestreams.Publisher<? extends DataBuffer> content) {
            return DataBufferUtils.join(content)
                    .doOnNext(buffer -> {
                        body = new byte[buffer.readableByteCount()];
                        DataBufferUtils.release(buffer.read(body));
                    })
                    .then();
        }
    }
}
