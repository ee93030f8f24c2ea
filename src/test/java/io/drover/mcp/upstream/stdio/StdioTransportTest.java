package io.drover.mcp.upstream.stdio;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.common.CallFailure;
import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.gateway.body.HeapBudgets;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.McpMeta;
import io.drover.mcp.upstream.McpConnection;
import io.drover.mcp.upstream.NotAcceptedException;
import io.drover.mcp.upstream.ReplyLimits;
import io.drover.testing.RunningDrover;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Runs shell scripts as stdio servers. */
class StdioTransportTest {

    private static final Duration WAIT = Duration.ofSeconds(10);
    private static final String ANSWER =
            "answer() { printf '{\"id\":\"%s\",\"result\":\"%s\"}\\r\\n' \"$1\" \"$2\"; }; ";

    private final HeapBudgets heap = RunningDrover.shared().bean(HeapBudgets.class);
    private final ReplyLimits limits = new ReplyLimits(() -> 100_000, heap.replies(), heap.parsing());
    private final List<StdioTransport> transports = new ArrayList<>();

    @AfterEach
    void stopProcesses() {
        transports.forEach(StdioTransport::close);
    }

    @Test
    void aServerGetsOnlyItsOwnVariablesAndMayPrintOtherText() {
        McpConnection server = shell(
                        "echo Starting; head -c 500000 /dev/zero >&2; read line; answer a \"$GREETING:$HOME\"; read line")
                .connect();

        assertThat(resultOf(server, "a")).isEqualTo("hello:");
    }

    @Test
    void concurrentRequestsGetTheirOwnProgressAndAnswers() {
        McpConnection server = shell("""
                read line; read line
                echo '{"method":"notifications/progress","params":{"progressToken":"a"}}'
                answer b second; answer unknown stray; answer a first; read line""").connect();

        var both = requireNonNull(
                Mono.zip(send(server, call("a")), send(server, call("b"))).block(WAIT));

        assertThat(both.getT1()).containsExactly("notifications/progress", "first");
        assertThat(both.getT2()).containsExactly("second");
    }

    @Test
    void aLogGoesToALegacyCallButNeverToACallOfASharedProcess() {
        StdioTransport transport =
                shell("read line; echo '{\"method\":\"notifications/message\"}'; answer a done; read line");
        ObjectNode modern = call("a");
        modern.withObject("/params/_meta").put(McpMeta.PROTOCOL_VERSION, Era.MODERN.newestVersion());

        assertThat(send(transport.connect(), call("a")).block(WAIT)).containsExactly("notifications/message", "done");
        assertThat(send(transport.connect(), modern).block(WAIT)).containsExactly("done");
    }

    @Test
    void aCallThatMayHaveRunFailsAndOnlyALaterOneMayBeSentAgain() {
        McpConnection server = shell("read line; exit 3").connect();

        assertThatThrownBy(() -> resultOf(server, "a"))
                .isInstanceOf(CallFailure.class)
                .hasMessageContaining("status 3");
        assertThatThrownBy(() -> resultOf(server, "b")).isInstanceOf(NotAcceptedException.class);
    }

    @Test
    void aLineWithoutEndStopsTheServer() {
        McpConnection server = shell("read line; cat /dev/zero").connect();

        assertThatThrownBy(() -> resultOf(server, "a")).hasMessageContaining("max-reply-size");
    }

    @Test
    void aMissingProgramIsReportedWithoutItsCommand() {
        McpConnection server = transportOf("/no/such/program", "--token=hidden").connect();

        assertThatThrownBy(() -> resultOf(server, "a"))
                .hasMessageContaining("not on Drover's PATH")
                .hasMessageNotContaining("/no/such");
    }

    @Test
    void closingEndsAServerAndItsChildEvenIfBothIgnoreTheSignal() {
        StdioTransport transport = shell("trap '' TERM; sleep 60 & read line; answer a \"$$ $!\"; wait");
        List<ProcessHandle> processes = Stream.of(
                        resultOf(transport.connect(), "a").split(" "))
                .map(id -> ProcessHandle.of(Long.parseLong(id)).orElseThrow())
                .toList();

        transport.close();

        // A process that has ended has no command, even while it waits for its parent to collect it.
        await().untilAsserted(() -> assertThat(processes)
                .hasSize(2)
                .allMatch(each -> each.info().command().isEmpty()));
    }

    @Test
    void theBackoffDoublesToItsLimitAndEndsWithASuccess() {
        AtomicLong now = new AtomicLong();
        RestartBackoff backoff = new RestartBackoff(now::get);
        List<Long> delays = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            now.addAndGet(backoff.remaining().toNanos());
            backoff.onFailure("It exited.");
            backoff.onFailure("It exited.");
            delays.add(backoff.remaining().toMillis());
        }
        backoff.onSuccess();

        assertThat(delays).containsExactly(250L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 30_000L, 30_000L);
        assertThat(backoff.remaining()).isZero();
    }

    private StdioTransport shell(String script) {
        return transportOf("sh", "-c", ANSWER + script);
    }

    private StdioTransport transportOf(String... command) {
        StdioTransport transport =
                new StdioTransport("local", new McpServer.Stdio(List.of(command), Map.of("GREETING", "hello")), limits);
        transports.add(transport);
        return transport;
    }

    private static ObjectNode call(String id) {
        return JsonRpc.request(
                StringNode.valueOf(id), "tools/call", Json.object().put("name", "greet"));
    }

    /** Returns the method of each notification, and then the result. */
    private static Mono<List<String>> send(McpConnection server, ObjectNode request) {
        return server.request(request, "key", Map.of())
                .map(message -> JsonRpc.method(message) + Json.text(message, "result"))
                .collectList();
    }

    private static String resultOf(McpConnection server, String id) {
        return requireNonNull(send(server, call(id)).block(WAIT)).get(0);
    }
}
