package io.drover.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.McpHeaders;
import io.drover.mcp.relay.ChangeStreams;
import io.drover.testing.McpCaller;
import io.drover.testing.McpExchange;
import io.drover.testing.OpenStream;
import io.drover.testing.ScriptedMcpServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** An MCP client's messages may each reach either replica. */
class McpOnReplicasIT {

    private static final String CALL = "{'name':'search'}";

    /** A double would round this. */
    private static final String EXACT_NUMBER = "1234567890.123456789012";

    @RegisterExtension
    static final StartedResources STARTED = new StartedResources();

    private static ScriptedMcpServer server;
    private static Installation gateway;
    private static String key;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = STARTED.add(new ScriptedMcpServer(Era.LEGACY, "search"));
        gateway = STARTED.add(Installation.replicated(
                folder,
                STARTED.add(StoreServer.postgres()),
                STARTED.add(StoreServer.redis()),
                "mcp: {servers: [{name: old, url: '%s'}]}\n".formatted(server.url())));
        key = gateway.issueKey("{\"name\":\"agent\",\"mcp\":[\"old\"]}");
    }

    @Test
    void aLegacyClientAnswersThroughTheOtherReplica() {
        server.askOnCall("elicitation/create");
        List<McpCaller> callers = legacyCallers();

        try (OpenStream call = callers.get(0).open("tools/call", CALL)) {
            JsonNode id = McpCaller.awaitMessage(call, "elicitation/create").get("id");
            callers.get(1)
                    .post("{'id':%s,'result':{'action':'accept','content':{'amount':%s}}}".formatted(id, EXACT_NUMBER));

            assertThat(McpCaller.lastIn(call.readAll()).toString()).contains("accept", EXACT_NUMBER);
        }
    }

    @Test
    void aModernClientRetriesThroughTheOtherReplica() {
        server.askOnCall("elicitation/create");
        int before = server.received("tools/call").size();

        JsonNode state = modernCaller(0).ask("tools/call", CALL).at("/result/requestState");
        String retry =
                "{'name':'search','requestState':%s,'inputResponses':{'input':{'action':'accept'}}}".formatted(state);

        assertThat(modernCaller(1).ask("tools/call", retry).get("result").toString())
                .contains("accept");
        assertThat(server.received("tools/call")).hasSize(before + 1);
    }

    @Test
    void aCallIsCancelledThroughTheOtherReplica() {
        server.on("tools/call", McpExchange::stall);
        int before = server.received("tools/call").size();
        List<McpCaller> callers = legacyCallers();

        try (OpenStream call = callers.get(0).open("tools/call", CALL)) {
            await().until(() -> server.received("tools/call").size() > before);
            callers.get(1).post("{'method':'notifications/cancelled','params':{'requestId':0}}");

            assertThat(McpCaller.messagesIn(call.readAll())).isEmpty();
            await().until(() -> server.received("notifications/cancelled").size() == 1);
        }
    }

    @Test
    void aSubscriptionReachesTheStreamOnTheOtherReplica() {
        server.on("resources/subscribe", exchange -> exchange.result("{}")).on("GET", McpExchange::stall);
        List<McpCaller> callers = legacyCallers();

        try (OpenStream stream = callers.get(0).listen("")) {
            await().until(() -> server.received("GET").size() == 1);
            callers.get(1).ask("resources/subscribe", "{'uri':'notes://a'}");

            await().untilAsserted(() -> {
                server.received("GET")
                        .get(0)
                        .send("{'method':'notifications/resources/updated','params':{'uri':'notes://a'}}");
                assertThat(stream.bodySoFar()).contains("notes://a");
            });
        }
    }

    @Test
    void drainingEndsASubscriptionWithItsResult() {
        try (OpenStream stream = modernCaller(1).listen("{}")) {
            McpCaller.awaitMessage(stream, "notifications/subscriptions/acknowledged");

            gateway.second().bean(ChangeStreams.class).drain();

            assertThat(McpCaller.lastIn(stream.readAll())
                            .at("/result/resultType")
                            .asString())
                    .isEqualTo("complete");
        }
    }

    /** Returns one client, once for each replica. */
    private static List<McpCaller> legacyCallers() {
        String session = new McpCaller(gateway.caller(0, key), "/mcp/old", Era.LEGACY)
                .request("initialize", "{'capabilities':{'elicitation':{}}}")
                .header(McpHeaders.SESSION_ID);
        return Stream.of(0, 1)
                .map(turn -> new McpCaller(gateway.caller(turn, key), "/mcp/old", Era.LEGACY)
                        .header(McpHeaders.SESSION_ID, requireNonNull(session)))
                .toList();
    }

    private static McpCaller modernCaller(int turn) {
        return new McpCaller(gateway.caller(turn, key), "/mcp/old", Era.MODERN);
    }
}
