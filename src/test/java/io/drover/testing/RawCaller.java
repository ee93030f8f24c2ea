package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * A client on a plain socket, which sends only what the test tells it to and reads nothing until {@link #status} is
 * called.
 */
public final class RawCaller implements AutoCloseable {
    private final Socket socket = new Socket();

    /** Connects and sends the request line and headers of a POST, but no body. */
    public RawCaller(RunningDrover drover, String secret, String path, long declaredBytes, String... moreHeaders) {
        try {
            socket.setReceiveBufferSize(4096);
            socket.setSoTimeout(15_000);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), drover.port()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        send("POST %s HTTP/1.1\r\nhost: drover\r\nx-api-key: %s\r\ncontent-length: %d\r\n%s\r\n"
                .formatted(path, secret, declaredBytes, String.join("", moreHeaders)));
    }

    /** Sends a whole request. */
    public static RawCaller post(RunningDrover drover, String secret, String path, String body, String... moreHeaders) {
        return new RawCaller(drover, secret, path, body.getBytes(UTF_8).length, moreHeaders).send(body);
    }

    public RawCaller send(String text) {
        try {
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int status() throws IOException {
        return Integer.parseInt(
                LoopbackServer.readHead(socket.getInputStream()).get(0).split(" ", -1)[1]);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
