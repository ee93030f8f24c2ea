package io.drover.api;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Sets up an accepted connection only after the loop has handled all events of its turn. Netty matches epoll's events to
 * connections by file descriptor. A new connection may get the descriptor of one that was closed earlier in the turn, and would
 * then take that one's hang-up for its own and be closed in the middle of a later request.
 */
@Component
final class DeferredConnectionSetup implements NettyServerCustomizer {
    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnBound(bound -> bound.channel().pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object connection) {
                context.executor().execute(() -> context.fireChannelRead(connection));
            }
        }));
    }
}
