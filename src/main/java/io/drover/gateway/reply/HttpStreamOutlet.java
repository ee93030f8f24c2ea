package io.drover.gateway.reply;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.netty.http.server.HttpServerResponse;

/** Carries a stream as the body of an HTTP response. */
record HttpStreamOutlet(ServerHttpResponse response, Channel channel) implements StreamOutlet {

    @Override
    public void prepare(String contentType) {
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        response.getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-cache");
        // Without this header, an nginx in front of Drover would buffer the events.
        response.getHeaders().set("x-accel-buffering", "no");
    }

    @Override
    public void open() {
        HttpServerResponse netty = ServerHttpResponseDecorator.getNativeResponse(response);
        response.setComplete()
                .then(netty.sendHeaders().then())
                .onErrorComplete()
                .subscribe();
    }

    @Override
    public ChannelFuture write(ByteBuf events) {
        return channel.writeAndFlush(new DefaultHttpContent(events));
    }
}
