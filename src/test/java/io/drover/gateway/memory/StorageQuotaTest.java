package io.drover.gateway.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Answer;
import io.drover.testing.Client;
import io.drover.testing.GatewayTest;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class StorageQuotaTest extends GatewayTest {
    private static final String QUOTA = "max-storage-per-key: 200KB";

    private final Client key = drover.issue("'name': 'hoarder'").client();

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
        assertThat(put(drover.issue("'name': 'neighbour'").client(), "a", 150_000)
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

    private static Answer put(Client caller, String id, int characters) {
        return caller.send(
                "PUT",
                "/v1/memories/" + id,
                "{'messages':[{'role':'user','content':'" + "x".repeat(characters) + "'}]}");
    }
}
