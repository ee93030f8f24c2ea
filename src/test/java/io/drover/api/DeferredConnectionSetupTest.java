package io.drover.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.drover.testing.LoopbackServer;
import io.netty.channel.Channel;
import io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

class DeferredConnectionSetupTest {
    private final LoopResources loop = LoopResources.create("only", 1, true);
    private final AtomicReference<Channel> channelToClose = new AtomicReference<>();
    private final AtomicBoolean paused = new AtomicBoolean(true);

    @SuppressWarnings("FutureReturnValueIgnored")
    private final DisposableServer server = new DeferredConnectionSetup()
            .apply(HttpServer.create().host("127.0.0.1").runOn(loop))
            .handle((request, response) -> {
                if (request.uri().equals("/remember")) {
                    request.withConnection(connection -> channelToClose.set(connection.channel()));
                } else if (request.uri().equals("/close-remembered")) {
                    channelToClose.get().close();
                }
                return request.receive().then(response.status(204).send());
            })
            .bindNow();

    @AfterEach
    void stop() {
        paused.set(false);
        server.disposeNow();
        loop.dispose();
    }

    @Test
    void aNewConnectionDoesNotInheritTheHangUpOfOneThatWasClosedInTheSameTurn() throws IOException {
        assumeTrue(Epoll.isAvailable(), "Only epoll's events are matched by file descriptor");
        try (Socket leaving = connect();
                Socket closing = connect()) {
            statusLine(send(leaving, "/remember"));
            statusLine(send(closing, "/"));
            pauseLoop();

            // The loop's next turn gets these three events in this order.
            send(closing, "/close-remembered");
            try (Socket arriving = send(connect(), "/")) {
                leaving.shutdownOutput();
                paused.set(false);

                assertThat(statusLine(arriving)).contains("204");
                assertThat(statusLine(send(arriving, "/"))).contains("204");
            }
        }
    }

    /** The loop spins, because the tests forbid it to block. */
    private void pauseLoop() {
        AtomicBoolean spinning = new AtomicBoolean();
        server.channel().eventLoop().execute(() -> {
            while (paused.get()) {
                spinning.set(true);
            }
        });
        await().untilTrue(spinning);
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(15_000);
        return socket;
    }

    private static Socket send(Socket socket, String path) throws IOException {
        socket.getOutputStream()
                .write("POST %s HTTP/1.1\r\nhost: drover\r\ncontent-length: 2\r\n\r\n{}"
                        .formatted(path)
                        .getBytes(UTF_8));
        return socket;
    }

    private static String statusLine(Socket socket) throws IOException {
        return LoopbackServer.readHead(socket.getInputStream()).get(0);
    }
}
