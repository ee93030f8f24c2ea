package io.drover.gateway.call;

import io.netty.channel.Channel;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.netty.Connection;

/** Finds the caller's connection, on whose event loop all the work for a request runs. */
public final class RequestChannels {
    private RequestChannels() {}

    public static Channel of(ServerHttpRequest request) {
        return ServerHttpRequestDecorator.<Connection>getNativeRequest(request).channel();
    }
}
