package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests how the older turns of a long conversation are summarized. */
class CompactionTest extends MemoryTestBase {

    private static final String LONG = " word".repeat(400);
    private static final String SETTINGS = """
        providers:
          - {name: main, type: openai-compatible, base-url: <main>}
          - {name: cheap, type: openai-compatible, base-url: <cheap>}
        models:
          - {name: m, deployments: [{provider: main}], price: {input: 2, output: 10}}
          - {name: small, deployments: [{provider: cheap}], price: {input: 1, output: 2}}
        compaction: {model: small, above-tokens: 400}
        """;

    private final ScriptedProvider main = provider("main");
    private final ScriptedProvider cheap = provider("cheap");

    @BeforeEach
    void beginALongConversation() {
        configure(SETTINGS);
        put("""
        {"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Old%s"},{"role":"assistant","content":"Noted"},
         {"role":"user","content":"Recent"},{"role":"assistant","content":"Yes"}]}""".formatted(LONG));
        cheap.always(summary("Gist"));
    }

    @ParameterizedTest
    @EnumSource
    void olderTurnsAreSummarisedOnceAndStayInTheExport(Sample dialect) {
        say(dialect, "One");
        say(dialect, "Two");

        assertThat(cheap.onlyRequest().body()).contains("Old word", "Noted").doesNotContain("Recent");
        assertThat(main.request(1).body())
                .containsSubsequence("Be brief", "Gist", "Recent", "Yes", "One", "Two")
                .doesNotContain("Old word");
        assertThat(stored()).hasSize(9).contains("user: Old" + LONG);
        assertThat(client.get(path).json().path("summary"))
                .hasToString("{\"text\":\"Gist wörld\",\"from\":1,\"to\":3}");
    }

    @Test
    void aLaterSummaryTakesInTheEarlierOne() {
        cheap.next(summary("First"), summary("Second"));
        say(Sample.CHAT, "One" + LONG);
        say(Sample.CHAT, "Two");
        say(Sample.CHAT, "Three");

        assertThat(cheap.request(1).body())
                .containsSubsequence("First", "Recent", "One word")
                .doesNotContain("Old word");
        assertThat(main.request(1).body()).contains("Second").doesNotContain("First", "One word");
        assertThat(lines(main.request(2).json().path("messages")))
                .startsWith(lines(main.request(1).json().path("messages")).toArray(String[]::new));
    }

    @Test
    void theSummaryIsBilledToTheKeyWithinItsTurnsSlot() {
        configure(SETTINGS + "keys: [{name: tester, secret: test-client-secret, max-concurrent: 1}]");

        say(Sample.CHAT, "One");

        awaitMetricIncrease(0.00002, "drover_cost_usd_total", "model=small");
        await().untilAsserted(() -> assertThat(
                        admin.get("/admin/calls?session=" + id).json().path("data"))
                .anySatisfy(call -> assertThat(call.toString())
                        .contains("\"key\":\"tester\"", "\"model\":\"small\"", "drover-compaction")));
    }

    @Test
    void aKeyThatIsBoundToAnAddressBehindAProxyGetsItsSummary() {
        configure(SETTINGS + """
        trusted-proxies: [127.0.0.0/8]
        keys: [{name: tester, secret: test-client-secret, allowed-ips: [192.0.2.7/32]}]""");

        remembering.header("x-forwarded-for", "192.0.2.7").chat("m");

        assertThat(main.onlyRequest().body()).contains("Gist");
    }

    @Test
    void aCallIsNotPartedFromTheResultThatIsBeingSent() {
        put("""
        {"messages":[{"role":"user","content":"Old%s"},{"role":"assistant","tool_calls":[{"id":"a"},{"id":"b"}]},
         {"role":"tool","tool_call_id":"a","content":"A%s"}]}""".formatted(LONG, LONG));

        turn(Sample.CHAT, """
        {"model":"m","messages":[{"role":"tool","tool_call_id":"b","content":"B"}]}""");

        assertThat(main.onlyRequest().json().findValuesAsString("role"))
                .containsExactly("user", "assistant", "tool", "tool");
        assertThat(main.onlyRequest().body()).contains("Gist");
    }

    @Test
    void aSummaryThatFailsIsCutShortOrIsEmptyLosesNothingAndIsTriedAgain() {
        cheap.next(
                Script.status(400, "{}"),
                Script.ok(Sample.CHAT.reply().replace("\"stop\"", "\"length\"")),
                Script.ok(Sample.CHAT.reply().replace("Hello wörld", " ")));

        IntStream.range(0, 4).forEach(turn -> say(Sample.CHAT, "Turn " + turn));

        assertThat(main.requests())
                .extracting(request -> request.body().contains("Old word"))
                .containsExactly(true, true, true, false);
        assertThat(stored()).hasSize(13);
    }

    @Test
    void aSummaryIsNotPutOnAConversationThatWasReplacedMeanwhile() {
        Gate gate = new Gate();
        cheap.next(Script.status(200).waitFor(gate).send(Sample.CHAT.reply()));
        OpenStream turn = remembering.stream(Sample.CHAT, "m");
        cheap.request(0);

        put("{\"messages\":[{\"role\":\"user\",\"content\":\"New\"}]}");
        gate.open();

        assertThat(turn.readAll()).isEqualTo(Sample.CHAT.stream());
        assertThat(client.get(path).json().hasNonNull("summary")).isFalse();
    }

    private static Script summary(String word) {
        return Script.ok(Sample.CHAT.reply().replace("Hello", word));
    }
}
