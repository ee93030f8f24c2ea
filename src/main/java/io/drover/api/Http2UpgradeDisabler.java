package io.drover.api;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerUpgradeHandler;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Ignores a request to upgrade to HTTP/2 and answers in HTTP/1.1, as the protocol allows. Java's
 * own client asks for the upgrade by default. To accept it, Netty would have to buffer the whole
 * body before the key is checked, and by default Netty refuses any such body with a 413. HTTP/2
 * over TLS or with prior knowledge is still served.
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

    /**
     * Removes Netty's upgrade handler before that handler sees a request, and then removes itself.
     */
    private static final class UpgradeHandlerRemover extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            // On a connection that begins in HTTP/2, Netty has already removed the handler.
            if (message instanceof HttpRequest) {
                context.pipeline().remove(HttpServerUpgradeHandler.class);
            }
            context.pipeline().remove(this);
            context.fireChannelRead(message);
        }
    }
}
