package io.drover.gateway.socket;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.Settings;
import io.drover.dialect.scan.RequestScanner;
import io.drover.gateway.body.ByteAccumulator;
import io.drover.limits.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins frames into messages, within the limits of a request body. Netty holds a frame until all of it has arrived, so
 * this handler sits in front of Netty's decoder, and charges the bytes to the key as they come off the wire.
 */
final class MessageAssembler extends ChannelInboundHandlerAdapter {

    private final Settings settings;
    private final MemoryBudget budget;
    private final MemoryBudget.Hold hold;
    private final Consumer<CallFailure> onFailure;
    private final ByteAccumulator fragments = new ByteAccumulator();

    private long undecodedBytes;
    private @Nullable Future<?> deadline;
    private boolean closed;

    MessageAssembler(Settings settings, MemoryBudget budget, String keyId, Consumer<CallFailure> onFailure) {
        this.settings = settings;
        this.budget = budget;
        this.hold = budget.open(keyId);
        this.onFailure = onFailure;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
        if (closed) {
            ReferenceCountUtil.release(read);
            return;
        }
        undecodedBytes += read instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
        context.fireChannelRead(read);
        long unfinishedBytes = undecodedBytes + fragments.size();
        if (closed || unfinishedBytes == 0) {
            endUpload();
        } else if (!hold.tryResize(unfinishedBytes, 0)) {
            onFailure.accept(budget.refusal());
        } else if (deadline == null) {
            deadline = context.executor()
                    .schedule(
                            () -> onFailure.accept(FailureKind.SLOW_UPLOAD.because(
                                    "The message did not arrive within upload-timeout.")),
                            settings.uploadTimeout().toMillis(),
                            TimeUnit.MILLISECONDS);
        }
    }

    /**
     * Takes any frame, and returns the text message that it completes, if any.
     *
     * @throws CallFailure if the message is binary, compressed or too large
     */
    byte @Nullable [] add(WebSocketFrame frame) {
        int length = frame.content().readableBytes();
        undecodedBytes = Math.max(0, undecodedBytes - headerBytes(length) - length);
        if (frame instanceof BinaryWebSocketFrame || frame.rsv() != 0) {
            throw FailureKind.BAD_REQUEST.because("Send each message as text, without compression.");
        }
        if (!(frame instanceof TextWebSocketFrame || frame instanceof ContinuationWebSocketFrame)) {
            return null;
        }
        long maxBytes = settings.maxRequestSize().toBytes();
        if (fragments.size() + length > maxBytes) {
            throw FailureKind.TOO_LARGE.because(
                    "The message is larger than max-request-size, which is " + maxBytes + " bytes.");
        }
        fragments.add(frame.content().nioBuffer());
        if (!frame.isFinalFragment()) {
            return null;
        }
        endUpload();
        return RequestScanner.withoutBom(fragments.take());
    }

    /** Releases the memory, and discards whatever else the caller sends. */
    void close() {
        closed = true;
        endUpload();
        fragments.clear();
        hold.close();
    }

    private void endUpload() {
        hold.forceResize(0);
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    /** A caller's frame has two bytes of flags, four of mask, and a longer length if it needs one (RFC 6455, 5.2). */
    private static int headerBytes(int payloadBytes) {
        return 6 + (payloadBytes < 126 ? 0 : payloadBytes <= 0xFFFF ? 2 : 8);
    }
}
