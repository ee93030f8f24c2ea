package io.drover.testing;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Plays one {@link Script} on a socket, as a chunked HTTP/1.1 reply. */
final class ScriptPlayer {
    private static final Duration GATE_POLL_INTERVAL = Duration.ofMillis(5);

    private final Socket socket;
    private final Script script;
    private boolean headSent;

    ScriptPlayer(Socket socket, Script script) {
        this.socket = socket;
        this.script = script;
    }

    /** Throws {@link IOException} if the gateway closes the connection first. */
    void play() throws IOException, InterruptedException {
        for (Script.Step step : script.steps) {
            step.run(this);
            if (socket.isClosed()) {
                return;
            }
        }
        head();
        write("0\r\n\r\n");
    }

    void head() throws IOException {
        if (!headSent) {
            headSent = true;
            StringBuilder head = new StringBuilder("HTTP/1.1 " + script.status + " Scripted\r\n");
            script.headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
            write(head + "transfer-encoding: chunked\r\n\r\n");
        }
    }

    void send(byte[] piece) throws IOException {
        head();
        if (piece.length > 0) {
            write(Integer.toHexString(piece.length) + "\r\n" + new String(piece, StandardCharsets.ISO_8859_1) + "\r\n");
        }
    }

    void waitFor(Gate gate) throws IOException, InterruptedException {
        socket.setSoTimeout(1);
        while (!gate.opensWithin(GATE_POLL_INTERVAL)) {
            if (peerHasClosed()) {
                throw new EOFException();
            }
        }
        socket.setSoTimeout(0);
    }

    void close(boolean reset) throws IOException {
        socket.setSoLinger(reset, 0);
        socket.close();
    }

    private boolean peerHasClosed() throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketTimeoutException stillOpen) {
            return false;
        }
    }

    private void write(String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }
}
