package io.drover.testing;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server on a loopback port that gives each connection a thread. Closing the server closes all its connections. */
public final class LoopbackServer implements AutoCloseable {
    public interface Handler {
        void serve(Socket socket) throws IOException, InterruptedException;
    }

    private final ServerSocket server;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> accepting;

    public LoopbackServer(Handler handler) {
        try {
            server = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        accepting = CompletableFuture.runAsync(() -> accept(handler), threads);
    }

    public int port() {
        return server.getLocalPort();
    }

    /** Reads the start line and the header lines of an HTTP/1.1 message. */
    public static List<String> readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString().strip().lines().toList();
    }

    public void closeConnections() {
        open.forEach(LoopbackServer::close);
    }

    @Override
    public void close() {
        close(server);
        // The kernel goes on taking connections until the thread that is blocked in accept has left it. A caller would
        // then see a dropped connection in place of a refused one.
        accepting.join();
        closeConnections();
        threads.shutdownNow();
    }

    private void accept(Handler handler) {
        try {
            while (true) {
                Socket socket = server.accept();
                open.add(socket);
                threads.execute(() -> serve(socket, handler));
            }
        } catch (IOException closed) {
            // The server has been closed.
        }
    }

    private void serve(Socket socket, Handler handler) {
        try (socket) {
            socket.setTcpNoDelay(true);
            handler.serve(socket);
        } catch (IOException | InterruptedException closed) {
            // Every connection ends like this, because either the peer or the test closes it.
        } finally {
            open.remove(socket);
        }
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
