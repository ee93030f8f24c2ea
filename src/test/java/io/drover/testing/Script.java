package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The steps with which a {@link ScriptedProvider} answers one request. The status and headers are sent with the first
 * bytes of the body, or at the end if there are none.
 */
public final class Script {
    interface Step {
        void run(ScriptPlayer player) throws IOException, InterruptedException;
    }

    final int status;
    final Map<String, String> headers = new LinkedHashMap<>();
    final List<Step> steps = new ArrayList<>();

    private Script(int status, String contentType) {
        this.status = status;
        headers.put("content-type", contentType);
    }

    public static Script ok(String json) {
        return status(200, json);
    }

    public static Script status(int status, String json) {
        return status(status).send(json);
    }

    /** Starts a JSON reply that has no steps yet. */
    public static Script status(int status) {
        return new Script(status, "application/json");
    }

    /** Starts an event stream that begins with {@code pieces}. */
    public static Script stream(String... pieces) {
        return stream(List.of(pieces));
    }

    public static Script stream(List<String> pieces) {
        return new Script(200, "text/event-stream").send(pieces);
    }

    public Script header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Sends the status and headers now. */
    public Script head() {
        return then(ScriptPlayer::head);
    }

    /** Writes and flushes each piece separately. */
    public Script send(String... pieces) {
        return send(List.of(pieces));
    }

    public Script send(List<String> pieces) {
        pieces.forEach(piece -> send(piece.getBytes(UTF_8)));
        return this;
    }

    public Script send(byte[] piece) {
        return then(player -> player.send(piece));
    }

    public Script waitFor(Gate gate) {
        return then(player -> player.waitFor(gate));
    }

    /** Sends nothing more until the gateway closes the connection. */
    public Script stall() {
        return waitFor(new Gate());
    }

    public Script pause(Duration time) {
        return then(player -> Thread.sleep(time.toMillis()));
    }

    /** Closes the connection normally, before the reply is complete. */
    public Script cut() {
        return then(player -> player.close(false));
    }

    /** Closes the connection with a TCP reset. */
    public Script reset() {
        return then(player -> player.close(true));
    }

    private Script then(Step step) {
        steps.add(step);
        return this;
    }
}
