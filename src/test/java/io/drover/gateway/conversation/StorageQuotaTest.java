package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** Tests the limit on how much each key may store. */
class StorageQuotaTest extends GatewayTest {
    private static final String CHAT_PATH = "/v1/chat/completions";
    private static final String QUOTA = "max-storage-per-key: 200KB";

    private final TestClient key = drover.issueKey("'name': 'hoarder'").client();

    @Test
    void anImportPastTheQuotaIsRefusedAndChangesNothing() {
        serve("openai", QUOTA);
        assertThat(put(key, "a", 150_000).status()).isEqualTo(201);

        assertThat(put(key, "b", 60_000).toString()).startsWith("413").contains("max-storage-per-key");
        assertThat(put(key, "a", 210_000).status()).isEqualTo(413);

        assertThat(key.get("/v1/memories").rows("id", "bytes")).containsExactly("a 150028");
        assertThat(put(key, "a", 200_000).status())
                .as("a replacement counts once")
                .isEqualTo(200);
        assertThat(put(drover.issueKey("'name': 'neighbour'").client(), "a", 150_000)
                        .status())
                .isEqualTo(201);
    }

    @Test
    void tinyMessagesCountForTheRowsThatHoldThem() {
        serve("openai", QUOTA);
        String messages = String.join(",", Collections.nCopies(1000, "{'role':'assistant'}"));

        assertThat(key.send("PUT", "/v1/memories/a", "{'messages':[" + messages + "]}")
                        .status())
                .isEqualTo(413);
    }

    @Test
    void whatIsStoredAboveTheQuotaOpensShrinksAndIsDeleted() {
        put(key, "a", 300_000);
        put(key, "b", 300_000);
        serve("openai", QUOTA);

        assertThat(key.get("/v1/memories/a").json().at("/messages/0/content").asString())
                .hasSize(300_000);
        assertThat(put(key, "a", 300_001).status()).isEqualTo(413);
        assertThat(put(key, "a", 10).status()).isEqualTo(200);
        assertThat(put(key, "c", 10).status()).isEqualTo(413);
        assertThat(key.send("DELETE", "/v1/memories/b", "").status()).isEqualTo(204);
        assertThat(put(key, "c", 10).status()).isEqualTo(201);
    }

    @Test
    void aTurnPastTheQuotaIsRefusedBeforeItOrItsSummaryIsPaidFor() {
        ScriptedProvider provider = serve("openai", QUOTA, "compaction: {model: m, above-tokens: 100}");
        String exchange =
                "{'role':'user','content':'%1$s'},{'role':'assistant','content':'%1$s'}".formatted("x ".repeat(20_000));
        key.send("PUT", "/v1/memories/a", "{'messages':[" + exchange + "," + exchange + "]}");

        ClientResponse refused = remembering("a").post(CHAT_PATH, turnOf(60_000, false));

        assertThat(refused.toString()).startsWith("413").contains("max-storage-per-key");
        assertThat(provider.requests()).isEmpty();
        assertThat(remembering("a").post(CHAT_PATH, turnOf(10, false)).status()).isEqualTo(200);
    }

    @Test
    void aTurnInFlightHoldsItsReservationUntilItEnds() {
        ScriptedProvider provider =
                serve("openai", QUOTA).next(Script.stream(Sample.CHAT.opening()).stall());

        try (OpenStream open = remembering("a").open(CHAT_PATH, turnOf(120_000, true))) {
            assertThat(open.status()).isEqualTo(200);

            assertThat(remembering("b").post(CHAT_PATH, turnOf(120_000, false)).toString())
                    .startsWith("429")
                    .contains("reserved by turns in flight");
            assertThat(put(key, "b", 120_000).status()).isEqualTo(429);
            assertThat(provider.requests()).hasSize(1);
        }

        await().until(() ->
                remembering("b").post(CHAT_PATH, turnOf(120_000, false)).status() == 200);
        assertThat(put(key, "c", 60_000).status())
                .as("a stored turn counts once")
                .isEqualTo(201);
    }

    private TestClient remembering(String id) {
        return key.header("x-drover-memory", id);
    }

    private static String turnOf(int characters, boolean stream) {
        return Sample.CHAT.request("m", stream).replace("Say hello", "x".repeat(characters));
    }

    private static ClientResponse put(TestClient caller, String id, int characters) {
        return caller.send(
                "PUT",
                "/v1/memories/" + id,
                "{'messages':[{'role':'user','content':'" + "x".repeat(characters) + "'}]}");
    }
}
