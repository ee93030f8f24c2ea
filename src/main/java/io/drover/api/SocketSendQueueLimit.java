package io.drover.api;

import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollChannelOption;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Limits the unsent bytes that the kernel queues for a caller who is not reading. Linux would
 * otherwise accept 4 MB for each caller before Drover noticed, and relaying that much delays other
 * calls. Bytes in flight do not count, so a distant caller loses no speed, as it would with a
 * smaller send buffer.
 */
@Component
final class SocketSendQueueLimit implements NettyServerCustomizer {
    private static final long MAX_UNSENT_BYTES = 128 * 1024;

    /**
     * Limits Netty's own write queue in direct memory. The default of 64 KB is too much for
     * thousands of callers.
     */
    private static final WriteBufferWaterMark WRITE_BUFFER_LIMITS = new WriteBufferWaterMark(8 * 1024, 16 * 1024);

    @Override
    public HttpServer apply(HttpServer server) {
        // TCP_NOTSENT_LOWAT is set on the channel, because as a child option it would log a warning
        // for every connection on a transport that lacks it.
        return server.childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WRITE_BUFFER_LIMITS)
                .doOnChannelInit((observer, channel, address) ->
                        channel.config().setOption(EpollChannelOption.TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES));
    }
}
