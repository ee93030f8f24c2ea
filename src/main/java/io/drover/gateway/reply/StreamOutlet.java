package io.drover.gateway.reply;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;

/** What carries a stream's bytes to its caller: an HTTP response, or a WebSocket. */
public interface StreamOutlet {

    /** Sets what precedes the stream, without sending it. */
    default void prepare(String contentType) {}

    /** Sends what precedes the stream. This is called once, before the first write. */
    default void open() {}

    /** Writes and flushes whole events, and releases the buffer. */
    ChannelFuture write(ByteBuf events);
}
