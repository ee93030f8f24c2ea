package io.drover.gateway.body;

import io.netty.channel.Channel;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.util.AttributeKey;

/** An HTTP/2 connection's window starts as small as one stream's, so one paused stream would block all the others. */
public final class Http2Windows {
    private static final AttributeKey<Boolean> WIDENED = AttributeKey.valueOf(Http2Windows.class, "widened");
    private static final int INCREMENT_BYTES = 1 << 30;

    private Http2Windows() {}

    /** Widens the window of the connection that carries this stream, once. It does nothing for HTTP/1. */
    @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the connection.
    public static void widenFor(Channel stream) {
        if (stream instanceof Http2StreamChannel
                && stream.parent().attr(WIDENED).getAndSet(true) == null) {
            stream.parent().writeAndFlush(new DefaultHttp2WindowUpdateFrame(INCREMENT_BYTES));
        }
    }
}
