package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A request that a {@link ScriptedProvider} received. */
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

    /** Returns the path and the query. */
    public String target() {
        return target;
    }

    /** Returns the headers, with their names in lower case. */
    public Map<String, String> headers() {
        return headers;
    }

    public @Nullable String header(String name) {
        return headers.get(name);
    }

    public String body() {
        return new String(body, UTF_8);
    }

    public byte[] bytes() {
        return body.clone();
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(body);
    }

    /** Returns a number that is equal for requests that arrived on the same connection. */
    public int connection() {
        return connection;
    }

    /** Returns whether the gateway closed the connection before the script had ended. */
    public boolean closedByGateway() {
        return closedByGateway;
    }

    void markClosed() {
        closedByGateway = true;
    }
}
