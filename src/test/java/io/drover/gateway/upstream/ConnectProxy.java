package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.testing.LoopbackServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP proxy that records each CONNECT request, and always tunnels to the same loopback port. */
final class ConnectProxy implements AutoCloseable {
    final List<String> headLines = new CopyOnWriteArrayList<>();
    private final LoopbackServer listener;

    ConnectProxy(int targetPort) {
        listener = new LoopbackServer(caller -> {
            headLines.addAll(LoopbackServer.readHead(caller.getInputStream()));
            try (Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
                caller.getOutputStream().write("HTTP/1.1 200 Connected\r\n\r\n".getBytes(US_ASCII));
                new Thread(() -> copy(target, caller)).start();
                copy(caller, target);
            }
        });
    }

    int port() {
        return listener.port();
    }

    @Override
    public void close() {
        listener.close();
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException closed) {
            // The other direction has ended the tunnel.
        }
    }
}
