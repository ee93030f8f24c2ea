package io.drover.api;

import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollChannelOption;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Limits what the kernel queues for a caller who is not reading. Linux would take 4 MB for each before Drover
 * noticed, and relaying that much holds up other calls. Bytes in flight do not count, so a distant caller loses no
 * speed, as it would to a smaller send buffer.
 */
@Component
final class SocketSendQueueLimit implements NettyServerCustomizer {
    private static final long MAX_UNSENT_BYTES = 128 * 1024;

    /** Netty queues more behind the kernel, in direct memory. Its default of 64 KB is too much for thousands of callers. */
    private static final WriteBufferWaterMark WRITE_BUFFER_LIMITS = new WriteBufferWaterMark(8 * 1024, 16 * 1024);

    @Override
    public HttpServer apply(HttpServer server) {
        // As a child option, it would log a warning for every connection of a transport that lacks it.
        return server.childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WRITE_BUFFER_LIMITS)
                .doOnChannelInit((observer, channel, address) ->
                        channel.config().setOption(EpollChannelOption.TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES));
    }
}
