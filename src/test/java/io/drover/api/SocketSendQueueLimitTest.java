package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.drover.testing.RunningDrover;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.epoll.Epoll;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Tests how much the kernel queues for a caller who does not read. */
class SocketSendQueueLimitTest {
    private static final int KB = 1024;

    @Test
    void theKernelTakesLittleForACallerWhoDoesNotRead() throws Exception {
        assumeTrue(Epoll.isAvailable(), "only the native transport has the limit");
        CompletableFuture<Integer> taken = new CompletableFuture<>();
        DisposableServer server = RunningDrover.shared()
                .bean(SocketSendQueueLimit.class)
                .apply(HttpServer.create().host("127.0.0.1"))
                .childObserve((connection, state) -> {
                    if (!taken.isDone()) {
                        taken.complete(writeUntilFull(connection.channel()));
                    }
                })
                .bindNow();
        try (Socket caller = new Socket()) {
            caller.setReceiveBufferSize(16 * KB);
            caller.connect(server.address());

            assertThat(taken.get()).isBetween(64 * KB, 256 * KB);
        } finally {
            server.disposeNow();
        }
    }

    /**
     * Writes until the kernel's queue is full. On the channel's own event loop, a write that the
     * kernel accepts has succeeded by the time it returns.
     */
    private static int writeUntilFull(Channel channel) {
        ChannelHandlerContext belowHttp = channel.pipeline().firstContext();
        int bytes = 0;
        while (bytes < 1024 * KB
                && belowHttp.writeAndFlush(Unpooled.wrappedBuffer(new byte[KB])).isSuccess()) {
            bytes += KB;
        }
        return bytes;
    }
}
