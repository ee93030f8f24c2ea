package io.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests stored responses on two replicas, where each turn goes to the other replica as soon as the last has ended. */
class StoredResponsesIT {
    @RegisterExtension
    static final StartedResources STARTED = new StartedResources();

    private static Installation gateway;
    private static String configFile;

    private final String key = gateway.issueKey("{\"name\":\"talker\"}");

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        StoreServer postgres = StoreServer.postgres();
        STARTED.add(postgres);
        StoreServer redis = StoreServer.redis();
        STARTED.add(redis);
        gateway = Installation.replicated(folder, postgres, redis);
        STARTED.add(gateway);
        configFile = Files.readString(gateway.first().file());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChainGoesOnAtTheOtherReplica(boolean durable) throws IOException {
        configure("{durable: " + durable + "}");
        String id = "";
        for (int turn = 0; turn < 4; turn++) {
            id = respond(turn, key, "m", "Türn " + turn, id).json().path("id").asString();
        }

        assertThat(lastRequest().body()).containsSubsequence("Türn 0", "Hello", "Türn 1", "Türn 2", "Türn 3");
        assertThat(gateway.caller(0, key)
                        .send("DELETE", "/v1/responses/" + id, "")
                        .status())
                .isEqualTo(200);
        assertThat(gateway.caller(1, key).get("/v1/responses/" + id).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itemsThatAreAddedAtOnceAreAllKept(boolean durable) throws IOException {
        configure("{durable: " + durable + "}");
        String id = gateway.caller(0, key)
                .header("x-drover-model", "m")
                .post("/v1/conversations", "{}")
                .json()
                .path("id")
                .asString();
        String items = "/v1/conversations/" + id + "/items";

        List<CompletableFuture<ClientResponse>> additions = IntStream.range(0, 6)
                .mapToObj(turn -> CompletableFuture.supplyAsync(
                        () -> gateway.caller(turn, key)
                                .post(items, "{\"items\":[{\"role\":\"user\",\"content\":\"" + turn + "\"}]}"),
                        task -> new Thread(task).start()))
                .toList();

        assertThat(additions).map(addition -> addition.join().status()).containsOnly(200);
        assertThat(gateway.caller(1, key).get(items).json().findValuesAsString("text"))
                .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyOverItsShareLosesItsOldestResponses(boolean durable) throws IOException {
        configure("{max-size: 200KB, durable: " + durable + "}");
        List<String> paths = IntStream.range(0, 5)
                .mapToObj(turn -> storeLongInput(turn, key))
                .toList();

        await().until(() -> gateway.caller(0, key).get(paths.get(0)).status() == 404);
        assertThat(gateway.caller(1, key).get(paths.get(4)).status()).isEqualTo(200);
    }

    @Test
    void whatHasExpiredInRedisTakesNoRoomFromAnotherKey() throws IOException {
        // The limit is set afterwards, so that a response can disappear only by expiring.
        configure("{ttl: 1s}");
        List<String> idleKeys = IntStream.range(0, 7)
                .mapToObj(number -> gateway.issueKey("{\"name\":\"idle" + number + "\"}"))
                .toList();
        List<String> expiring =
                idleKeys.stream().map(idle -> storeLongInput(0, idle)).toList();
        await().until(() ->
                gateway.caller(0, idleKeys.get(6)).get(expiring.get(6)).status() == 404);
        configure("{max-size: 200KB}");

        String first = storeLongInput(0, key);
        storeLongInput(1, key);

        assertThat(gateway.caller(0, key).get(first).status()).isEqualTo(200);
    }

    @Test
    void theOwnerAndTheHolderOfAProvidersResponseAreKnownFromTheDatabase() throws IOException {
        configure("{enabled: false}");
        String stranger = gateway.issueKey("{\"name\":\"stranger\"}");
        gateway.provider().next(Script.ok(Sample.RESPONSES.reply().replace("resp_1", "resp_held")));
        respond(0, key, "gpt", "One", "");
        String holder = lastRequest().header("authorization");

        assertThat(respond(1, stranger, "gpt", "Two", "resp_held").status()).isEqualTo(404);
        for (int turn = 0; turn < 2; turn++) {
            assertThat(respond(1, key, "gpt", "Two", "resp_held").status()).isEqualTo(200);
            assertThat(lastRequest().header("authorization")).isEqualTo(holder);
        }
    }

    private static void configure(String responses) throws IOException {
        String file = configFile
                .replaceFirst(
                        "( *)providers:\n",
                        "$1responses: " + responses + "\n$0$1  - {name: o, type: openai, base-url: '"
                                + gateway.provider().url() + "', api-keys: [first-secret, second-secret]}\n")
                .replaceFirst("( *)models:\n", "$0$1  - {name: gpt, deployments: [{provider: o}]}\n");
        for (RunningDrover replica : List.of(gateway.first(), gateway.second())) {
            Files.writeString(replica.file(), file);
            ClientResponse reload = replica.admin().post("/admin/reload", "");
            assertThat(reload.status()).as(reload.body()).isEqualTo(200);
        }
    }

    private static ClientResponse respond(int turn, String secret, String model, String input, String previousId) {
        String previous = previousId.isEmpty() ? "null" : '"' + previousId + '"';
        return gateway.caller(turn, secret)
                .post(
                        "/v1/responses",
                        "{\"model\":\"%s\",\"input\":\"%s\",\"previous_response_id\":%s}"
                                .formatted(model, input, previous));
    }

    /** Stores 30 KB, and returns the path at which they are listed. */
    private static String storeLongInput(int turn, String secret) {
        ClientResponse made = respond(turn, secret, "m", (turn + " word").repeat(5000), "");
        return "/v1/responses/" + made.json().path("id").asString() + "/input_items";
    }

    private static ReceivedRequest lastRequest() {
        return gateway.provider().request(gateway.provider().requests().size() - 1);
    }
}
