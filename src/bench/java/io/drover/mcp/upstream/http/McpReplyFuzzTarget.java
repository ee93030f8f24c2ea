package io.drover.mcp.upstream.http;

import static io.drover.fuzz.Fuzzing.REFUSED;
import static io.drover.fuzz.Fuzzing.require;
import static io.drover.fuzz.Fuzzing.requireSameAtEverySplit;

import io.drover.dialect.json.Json;
import io.drover.limits.MemoryBudget;
import io.drover.mcp.catalog.ToolDefinitionChecks;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.relay.RelayChecks;
import io.drover.mcp.upstream.NotAcceptedException;
import io.drover.mcp.upstream.ReplyLimits;
import io.drover.mcp.upstream.ServerMessageChecks;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * An MCP server's reply has the same messages wherever its bytes are split, as JSON, as events and as an error's body.
 * Each message then goes to the code that reads handshakes, lists, tools' definitions and requests for input.
 */
public final class McpReplyFuzzTarget {
    private static final String JSON = "application/json";
    private static final String EVENTS = "text/event-stream";
    private static final MemoryBudget MEMORY =
            new MemoryBudget("No memory.", () -> new MemoryBudget.Bounds(1 << 26, 1 << 26, 0, 0, Duration.ZERO));
    private static final ReplyLimits LIMITS = new ReplyLimits(() -> 1 << 20, MEMORY, MEMORY);

    private McpReplyFuzzTarget() {}

    /** The relay's set-up takes seconds under Jazzer, which would otherwise count against the first input's timeout. */
    public static void fuzzerInitialize() {
        RelayChecks.check(Json.object());
    }

    public static void fuzzerTestOneInput(byte[] input) {
        requireSameAtEverySplit(input, McpReplyFuzzTarget::readError);
        for (String type : List.of(JSON, EVENTS)) {
            if (requireSameAtEverySplit(input, pieces -> read(type, pieces)) instanceof Reading reading) {
                reading.messages().forEach(McpReplyFuzzTarget::check);
            }
        }
        require(MEMORY.heldBytes() == 0, "Memory is still charged");
    }

    private record Reading(List<ObjectNode> messages, String lastEventId, Duration resumeDelay) {}

    private static Reading read(String type, List<byte[]> pieces) {
        try (MessageReader reader = new MessageReader(LIMITS, "key", false)) {
            List<ObjectNode> messages = new ArrayList<>();
            reader.read(replyOf(200, type, pieces)).doOnNext(messages::add).blockLast();
            return new Reading(messages, reader.takeLastEventId(), reader.resumeDelay());
        }
    }

    private static Object readError(List<byte[]> pieces) {
        try {
            return replyOf(400, JSON, pieces)
                    .errorFor(StringNode.valueOf("drover-1"), true)
                    .block();
        } catch (NotAcceptedException refusal) {
            return REFUSED + ": " + refusal.getMessage();
        }
    }

    private static HttpReply replyOf(int status, String type, List<byte[]> pieces) {
        return new HttpReply(
                status,
                new DefaultHttpHeaders().set(HttpHeaderNames.CONTENT_TYPE, type),
                Flux.fromIterable(pieces),
                List.of("server-secret"));
    }

    private static void check(ObjectNode message) {
        require(message.has("method") || JsonRpc.isResponse(message), "It is no message of JSON-RPC");
        Json.toBytes(message);
        ServerMessageChecks.check(message, LIMITS);
        message.path("result").path("tools").forEach(ToolDefinitionChecks::check);
        RelayChecks.check(message);
    }
}
