package io.drover.gateway.call;

import io.drover.access.ClientKey;
import io.drover.dialect.Endpoint;
import io.netty.channel.Channel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.server.ServerWebExchange;

/**
 * What a caller asked for, as Drover's filters first see it. The body is not part of it, because the body is read only
 * after authentication and is dropped early.
 *
 * @param exchange the HTTP exchange on whose behalf the call runs. Filters read its request and never write its response.
 * @param internal null unless Drover makes this call itself
 * @param headers what the headers of that request say about the call
 */
public record CallRequest(
        Endpoint endpoint,
        ServerWebExchange exchange,
        @Nullable Internal internal,
        CallHeaders headers) {

    public CallRequest(Endpoint endpoint, ServerWebExchange exchange, @Nullable Internal internal) {
        this(endpoint, exchange, internal, new CallHeaders(exchange.getRequest().getHeaders()));
    }

    /**
     * What a call brings along if Drover makes it within another request, such as an entry of a batch or a summary.
     *
     * @param keys the keys of the enclosing request, which holds a concurrency slot of the first of them
     */
    public record Internal(List<ClientKey> keys, byte[] body, Purpose purpose) {}

    /** Why Drover makes a call. */
    public enum Purpose {
        BATCH_ENTRY,
        SUMMARY,
        GUARDRAIL
    }

    /** Describes a call that arrived over HTTP. */
    public static CallRequest external(Endpoint endpoint, ServerWebExchange exchange) {
        return new CallRequest(endpoint, exchange, null);
    }

    /** Describes an entry of a batch: a Chat call that has the connection and address of {@code parent}, but its own headers and body. */
    public static CallRequest batchEntry(
            ServerWebExchange parent, List<ClientKey> keys, HttpHeaders headers, byte[] body) {
        return new CallRequest(
                Endpoint.CHAT, withHeaders(parent, headers), new Internal(keys, body, Purpose.BATCH_ENTRY));
    }

    /** Describes the Chat call that summarizes a stored conversation for {@code parent}. */
    public static CallRequest summary(ServerWebExchange parent, ClientKey key, HttpHeaders headers, byte[] body) {
        return new CallRequest(
                Endpoint.CHAT, withHeaders(parent, headers), new Internal(List.of(key), body, Purpose.SUMMARY));
    }

    /** Describes the call in which a guardrail asks a moderation model about the texts of {@code parent}. */
    public static CallRequest moderation(ServerWebExchange parent, ClientKey key, HttpHeaders headers, byte[] body) {
        return new CallRequest(
                Endpoint.MODERATIONS,
                withHeaders(parent, headers),
                new Internal(List.of(key), body, Purpose.GUARDRAIL));
    }

    /**
     * Returns whether a guardrail makes this call. Such a call is not guarded itself, and is outside the key's rates and its
     * lists of models and providers, which could otherwise be used to make the guardrail fail.
     */
    public boolean isForGuardrail() {
        return internal != null && internal.purpose() == Purpose.GUARDRAIL;
    }

    public boolean isForSummary() {
        return internal != null && internal.purpose() == Purpose.SUMMARY;
    }

    private static ServerWebExchange withHeaders(ServerWebExchange parent, HttpHeaders headers) {
        ServerHttpRequest request = new ServerHttpRequestDecorator(parent.getRequest()) {
            @Override
            public HttpHeaders getHeaders() {
                return headers;
            }
        };
        return parent.mutate().request(request).build();
    }

    public ServerHttpRequest http() {
        return exchange.getRequest();
    }

    /** Returns the caller's connection, whose event loop runs the call. */
    public Channel channel() {
        return RequestChannels.of(http());
    }
}
