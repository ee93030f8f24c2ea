package io.drover.mcp.upstream.stdio;

import io.drover.config.McpServer;
import io.drover.mcp.upstream.McpConnection;
import io.drover.mcp.upstream.McpTransport;
import io.drover.mcp.upstream.ReplyLimits;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;

/** Reaches a server by running its command. Each connection is one process, so no two sessions share a process. */
public final class StdioTransport implements McpTransport {

    private static final int MAX_PROCESSES = 16;

    private final McpServer.Stdio settings;
    private final String name;
    private final ReplyLimits limits;
    private final RestartBackoff backoff = new RestartBackoff(System::nanoTime);
    private final Set<StdioConnection> connections = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public StdioTransport(String name, McpServer.Stdio settings, ReplyLimits limits) {
        this.limits = limits;
        this.name = name;
        this.settings = settings;
    }

    @Override
    public McpConnection connect() {
        StdioConnection connection = new StdioConnection(name, settings, limits, backoff);
        connections.add(connection);
        connection.ended().subscribe(null, null, () -> connections.remove(connection));
        if (closed) {
            connection.close().subscribe();
        }
        return connection;
    }

    @Override
    public int maxSessions() {
        return MAX_PROCESSES;
    }

    /** This method blocks until the processes have ended, because Drover may be about to exit. */
    @Override
    public void close() {
        closed = true;
        Flux.fromIterable(connections).flatMap(StdioConnection::close).blockLast();
    }
}
