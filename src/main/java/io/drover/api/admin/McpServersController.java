package io.drover.api.admin;

import io.drover.access.Principal;
import io.drover.api.JsonBodyReader;
import io.drover.api.Page;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.McpServer;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.mcp.catalog.ToolApprovalService;
import io.drover.mcp.catalog.ToolCatalog;
import io.drover.mcp.protocol.ListKind;
import io.drover.mcp.upstream.McpUpstream;
import io.drover.mcp.upstream.McpUpstreams;
import io.drover.mcp.upstream.Requester;
import io.drover.mcp.upstream.ServerStatus;
import io.drover.store.Database;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists the MCP servers with their tools, and lets an admin approve changed definitions. */
@AdminController
@RequestMapping("/admin/mcp")
class McpServersController {

    private static final int MAX_BODY_BYTES = 1024 * 1024;

    /** After this long, a server is shown with the tools that it last listed. */
    private static final Duration LIST_WAIT = Duration.ofSeconds(3);

    private final LiveConfig config;
    private final McpUpstreams upstreams;
    private final ToolCatalog catalog;
    private final ToolApprovalService approvals;
    private final RequestBodyReader bodyReader;
    private final Database database;

    McpServersController(
            LiveConfig config,
            McpUpstreams upstreams,
            ToolCatalog catalog,
            ToolApprovalService approvals,
            RequestBodyReader bodyReader,
            Database database) {
        this.config = config;
        this.upstreams = upstreams;
        this.catalog = catalog;
        this.approvals = approvals;
        this.bodyReader = bodyReader;
        this.database = database;
    }

    @GetMapping
    Mono<Page<McpServerView>> list() {
        return Flux.fromIterable(config.current().mcp().all())
                .flatMapSequential(server -> refresh(server).then(database.call(() -> viewOf(server))))
                .collectList()
                .map(Page::whole);
    }

    /** The server is not asked again here, so that an approval never covers a definition that nobody could have seen. */
    @PostMapping("/{name}/approve")
    Mono<McpServerView> approve(@PathVariable String name, ServerHttpRequest request, Principal principal) {
        McpServer server = config.current()
                .mcp()
                .find(name)
                .orElseThrow(() -> FailureKind.NOT_FOUND.because("There is no MCP server of that name."));
        return bodyReader.read(
                request,
                MAX_BODY_BYTES,
                body -> database.call(() -> {
                    approvals.approve(server, shownIn(body), principal.actor());
                    return viewOf(server);
                }));
    }

    /** A failure shows in the server's state. The cache lets a server that is slow to start finish after the wait. */
    private Mono<Void> refresh(McpServer server) {
        return Mono.justOrEmpty(upstreams.find(server.name()))
                .flatMap(upstream -> upstream.list(Requester.DROVER, ListKind.TOOLS))
                .flatMap(tools -> catalog.screen(server, tools))
                .onErrorComplete(CallFailure.class)
                .then()
                .cache()
                .timeout(LIST_WAIT, Mono.empty());
    }

    private McpServerView viewOf(McpServer server) {
        ServerStatus status = upstreams
                .find(server.name())
                .map(McpUpstream::status)
                .orElseGet(() -> new ServerStatus(ServerStatus.State.UNKNOWN, null, null));
        return McpServerView.of(server, status, approvals.toolsOf(server));
    }

    /** Returns the digests by the tools' names, or null if the body names no tools. */
    private static @Nullable Map<String, String> shownIn(byte[] bytes) {
        ObjectNode body = JsonBodyReader.parseOptional(bytes);
        if (body.isEmpty()) {
            return null;
        }
        JsonNode tools = body.path("tools");
        if (body.size() > 1 || !tools.isObject() || !tools.valueStream().allMatch(JsonNode::isString)) {
            throw FailureKind.BAD_REQUEST.because(
                    "The body must be empty, or look like {\"tools\": {\"name\": \"digest\"}}.");
        }
        return tools.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, tool -> tool.getValue().asString()));
    }
}
