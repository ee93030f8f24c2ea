package io.drover.api;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerUpgradeHandler;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Answers a request to upgrade to HTTP/2 in HTTP/1.1, as a server may. Java's own client asks by default. To agree,
 * Netty would have to hold the whole body before the key is checked, and by default it refuses any body with a 413.
 * HTTP/2 with TLS, or from the first byte, is still served.
 */
@Component
final class Http2UpgradeDisabler implements NettyServerCustomizer {
    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> {
            ChannelHandlerContext upgrader = channel.pipeline().context(HttpServerUpgradeHandler.class);
            if (upgrader != null) {
                channel.pipeline().addBefore(upgrader.name(), null, new UpgradeHandlerRemover());
            }
        });
    }

    /** Takes the upgrader away before it sees a request, and then itself. */
    private static final class UpgradeHandlerRemover extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            // A connection that begins in HTTP/2 has lost it already.
            if (message instanceof HttpRequest) {
                context.pipeline().remove(HttpServerUpgradeHandler.class);
            }
            context.pipeline().remove(this);
            context.fireChannelRead(message);
        }
    }
}
