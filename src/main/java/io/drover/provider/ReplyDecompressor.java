package io.drover.provider;

import io.netty.channel.ChannelPipeline;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContentDecompressor;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.NettyPipeline;

/**
 * Inflates replies in gzip or deflate only. Netty's own handler asks whether zstd is available for every other reply, even
 * a plain one, and would thereby load that native library on an event loop.
 */
final class ReplyDecompressor extends HttpContentDecompressor {

    private static final Set<String> ENCODINGS = Set.of("gzip", "x-gzip", "deflate", "x-deflate");

    /** Netty's limit is off, because a reply is bounded as it is read. */
    private ReplyDecompressor() {
        super(false, 0);
    }

    /** Takes the place of Netty's handler, unless the connection has been used before. */
    static void install(Connection connection) {
        ChannelPipeline pipeline = connection.channel().pipeline();
        if (pipeline.get(NettyPipeline.HttpDecompressor) instanceof HttpContentDecompressor own
                && !(own instanceof ReplyDecompressor)) {
            pipeline.replace(own, NettyPipeline.HttpDecompressor, new ReplyDecompressor());
        }
    }

    @Override
    protected @Nullable EmbeddedChannel newContentDecoder(String encoding) throws Exception {
        return ENCODINGS.contains(encoding.toLowerCase(Locale.ROOT)) ? super.newContentDecoder(encoding) : null;
    }
}
