package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.RawCaller;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests that request bodies count against memory as they arrive, and that no key can crowd out another key's uploads.
 */
class SharedUploadsTest extends GatewayTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final int MAX_BODY_BYTES = 128 * 1024;
    private static final String LIMITS = "max-request-size: 128KB\nmax-bytes-in-flight: 256KB";

    private final List<RawCaller> callers = new ArrayList<>();

    @AfterEach
    void everyBodyIsLetGo() throws IOException {
        hangUp();
        awaitNoBytesInFlight();
    }

    @ParameterizedTest
    @ValueSource(strings = {CHAT, "/v1/batch", "/v1/route"})
    void aBodyIsChargedForWhatHasArrivedAndNotForWhatItDeclares(String path) {
        serve("openai", LIMITS);
        begin(key(""), path, MAX_BODY_BYTES).send("{");
        begin(key(""), path, MAX_BODY_BYTES).send("{");
        awaitHeld(2);

        assertThat(client.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(200);
    }

    @Test
    void aKeyThatStallsLargeUploadsLeavesHalfOfTheMemoryToOthers() {
        serve("openai", LIMITS);
        IssuedKey greedy = key("");
        begin(greedy, CHAT, MAX_BODY_BYTES).send(" ".repeat(MAX_BODY_BYTES - 1));
        awaitHeld(MAX_BODY_BYTES - 1);
        begin(greedy, CHAT, MAX_BODY_BYTES).send(" ".repeat(30_000));

        assertThat(client.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(200);
        awaitHeld(MAX_BODY_BYTES - 1);
    }

    @Test
    void aKeyWhoseBodiesWaitOnASlowProviderLeavesMemoryAndItsNextCallWaitsItsTurn() {
        Gate gate = new Gate();
        ScriptedProvider provider =
                serve("openai", LIMITS).next(Script.status(200).waitFor(gate).send(Sample.CHAT.reply()));
        IssuedKey greedy = key("");
        OpenStream first = greedy.client().open(CHAT, bodyOf(MAX_BODY_BYTES));
        provider.request(0);
        OpenStream second = greedy.client().open(CHAT, bodyOf(MAX_BODY_BYTES));

        assertThat(client.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(200);
        assertThat(provider.requests()).hasSize(2);

        gate.open();
        assertThat(List.of(first.status(), second.status())).containsOnly(200);
    }

    @Test
    void aSmallCallAndAnAdminRequestPassWhenSeveralKeysHaveFilledTheMemory() {
        serve("openai", LIMITS, "resilience: {queue-timeout: 50ms}");
        begin(key(""), CHAT, MAX_BODY_BYTES).send(" ".repeat(MAX_BODY_BYTES - 1));
        begin(key(""), CHAT, MAX_BODY_BYTES).send(" ".repeat(MAX_BODY_BYTES - 1));
        awaitHeld(2 * (MAX_BODY_BYTES - 1));

        assertThat(client.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(503);
        assertThat(client.chat("m").status()).isEqualTo(200);
        assertThat(key("").client().chat("m").status()).isEqualTo(200);
    }

    @Test
    void uploadsThatFitOnlyOneAtATimeAreAllServed() {
        serve("openai", LIMITS);

        List<OpenStream> calls = Stream.generate(() -> client.open(CHAT, bodyOf(100_000)))
                .limit(16)
                .toList();

        assertThat(calls).extracting(OpenStream::status).containsOnly(200);
    }

    @Test
    void theOldestUploadFinishesThoughYoungerOnesHaveStalledInTheMemoryItNeeds() throws IOException {
        serve("openai", LIMITS);
        String body = bodyOf(MAX_BODY_BYTES);
        RawCaller oldest = begin(key(""), CHAT, MAX_BODY_BYTES).send(body.substring(0, 1));
        awaitHeld(1);
        begin(key(""), CHAT, 100_000).send(" ".repeat(99_999));
        awaitHeld(100_000);
        RawCaller youngest = begin(key(""), CHAT, 100_000).send(" ".repeat(99_999));
        awaitHeld(199_999);

        oldest.send(body.substring(1));

        assertThat(oldest.status()).isEqualTo(200);
        assertThat(youngest.status()).isEqualTo(503);
        awaitHeld(99_999);
    }

    @ParameterizedTest
    @ValueSource(strings = {CHAT, "/v1/batch"})
    void aLargeUploadTakesItsKeysSlotBeforeItIsReadAndGivesItBack(String path) throws IOException {
        serve("openai", LIMITS);
        IssuedKey single = key(", 'max_concurrent': 1");
        begin(single, path, MAX_BODY_BYTES).send("{");
        awaitHeld(1);

        assertThat(begin(single, path, MAX_BODY_BYTES).status()).isEqualTo(429);

        hangUp();
        await().until(() -> single.client().post(CHAT, bodyOf(MAX_BODY_BYTES)).status() == 200);
    }

    @Test
    void aLargeUploadMovesOnToAJoinedKeyWithRateLeftAndFreesTheFirstKeysSlot() {
        serve("openai", LIMITS, "teams: [{name: uploaders, max-concurrent: 1}]");
        IssuedKey exhausted = key(", 'team': 'uploaders', 'rpm': 1");
        IssuedKey free = key(", 'team': 'uploaders'");
        exhausted.client().chat("m");
        TestClient joined = drover.anonymous().key(exhausted.secret() + "," + free.secret());

        // The call is made twice, because joined keys take turns at being tried first.
        assertThat(joined.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(200);
        assertThat(joined.post(CHAT, bodyOf(MAX_BODY_BYTES)).status()).isEqualTo(200);
    }

    private IssuedKey key(String morePolicy) {
        return drover.issueKey("'name': 'upload-" + UUID.randomUUID() + "'" + morePolicy);
    }

    private RawCaller begin(IssuedKey key, String path, int declared) {
        RawCaller caller = new RawCaller(drover, key.secret(), path, declared);
        callers.add(caller);
        return caller;
    }

    private void hangUp() throws IOException {
        for (RawCaller caller : callers) {
            caller.close();
        }
    }

    private void awaitHeld(int bytes) {
        await().untilAsserted(() -> assertThat(drover.scrape().sum("drover_request_bytes_in_flight"))
                .isEqualTo(bytes));
    }

    private static String bodyOf(int size) {
        return String.format("%-" + size + "s", Sample.CHAT.request("m", false));
    }
}
