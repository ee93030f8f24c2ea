package io.drover.mcp.upstream;

import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.config.McpServer;
import io.drover.gateway.body.HeapBudgets;
import io.drover.mcp.upstream.http.HttpTransport;
import io.drover.mcp.upstream.stdio.StdioTransport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Holds the client of each configured server. A reload keeps the sessions of those that are reached as before. */
@Component
public final class McpUpstreams implements AutoCloseable {

    private record Entry(McpServer settings, ServerClient client) {

        boolean serves(McpServer next) {
            return settings.transport().equals(next.transport())
                    && settings.timeout().equals(next.timeout());
        }
    }

    private static final Duration SESSION_IDLE_TIME = Duration.ofMinutes(30);
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(2);

    private final ReplyLimits limits;

    /** This also has the clients that a reload has replaced, while their last requests run. */
    private final Set<ServerClient> unclosed = ConcurrentHashMap.newKeySet();

    private volatile Map<String, Entry> byName = Map.of();

    McpUpstreams(LiveConfig config, HeapBudgets heap) {
        this.limits = new ReplyLimits(
                () -> config.current().settings().maxReplySize().toBytes(), heap.replies(), heap.parsing());
        config.addListener(next -> () -> apply(next));
    }

    public Optional<McpUpstream> find(String name) {
        return Optional.ofNullable(byName.get(name)).map(Entry::client);
    }

    @Override
    public void close() {
        Flux.fromIterable(unclosed)
                .flatMap(client -> client.close(SHUTDOWN_GRACE))
                .blockLast();
    }

    private void apply(ConfigSnapshot next) {
        Map<String, Entry> before = byName;
        Map<String, Entry> after = new HashMap<>();
        for (McpServer server : next.mcp().all()) {
            Entry existing = before.get(server.name());
            after.put(server.name(), existing != null && existing.serves(server) ? existing : open(server));
        }
        byName = after;
        before.forEach((name, entry) -> {
            if (!entry.equals(after.get(name))) {
                entry.client()
                        .close(entry.settings().timeout())
                        .subscribe(null, null, () -> unclosed.remove(entry.client()));
            }
        });
    }

    private Entry open(McpServer server) {
        ServerClient client =
                new ServerClient(server.name(), transportOf(server), server.timeout(), SESSION_IDLE_TIME, limits);
        unclosed.add(client);
        return new Entry(server, client);
    }

    private McpTransport transportOf(McpServer server) {
        if (server.transport() instanceof McpServer.Http http) {
            return new HttpTransport(http, limits);
        }
        return new StdioTransport(server.name(), (McpServer.Stdio) server.transport(), limits);
    }
}
