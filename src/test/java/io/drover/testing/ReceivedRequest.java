package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A request as a {@link ScriptedProvider} got it. */
public final class ReceivedRequest {
    private final String target;
    private final Map<String, String> headers;
    private final byte[] body;
    private final int connection;
    private volatile boolean closedByGateway;

    ReceivedRequest(String target, Map<String, String> headers, byte[] body, int connection) {
        this.target = target;
        this.headers = headers;
        this.body = body;
        this.connection = connection;
    }

    /** The path with its query. */
    public String target() {
        return target;
    }

    /** Names are in lower case. */
    public Map<String, String> headers() {
        return headers;
    }

    public @Nullable String header(String name) {
        return headers.get(name);
    }

    public String body() {
        return new String(body, UTF_8);
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(body);
    }

    /** The same for requests that shared a connection. */
    public int connection() {
        return connection;
    }

    /** Whether the gateway closed the connection before the script had ended. */
    public boolean closedByGateway() {
        return closedByGateway;
    }

    void markClosed() {
        closedByGateway = true;
    }
}
