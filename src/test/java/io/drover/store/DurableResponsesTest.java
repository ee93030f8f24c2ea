package io.drover.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.IssuedKey;
import io.drover.testing.RunningDrover;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that the state of {@code responses.durable} outlasts its process, and that its stored form stays readable. */
class DurableResponsesTest {
    private static final String RESPONSE = "{\"id\":\"resp_old\",\"output\":[]}";

    /** Later releases must read this as it is. It also has members that no release knows yet. */
    private static final String STORED_OBJECT = """
            {"owner":{"id":"resp_old","kind":"RESPONSE","keyId":"%1$s","team":null,"account":null,"tokens":3,"exact":true,"later":1},
             "content":{"keyId":"%1$s","root":"t01","bytes":%2$d,"later":1},"request":null,"otherId":null,"later":1}""";

    @AutoClose
    private final ScriptedProvider provider = new ScriptedProvider();

    @Test
    void aChainAndItsOwnerOutlastARestart(@TempDir Path folder) {
        String file = RunningDrover.configFile("""
                responses: {durable: true}
                providers: [{name: p, type: anthropic, base-url: '%s', api-keys: [provider-secret]}]
                models: [{name: m, deployments: [{provider: p}]}]
                """.formatted(provider.url()));
        IssuedKey key;
        String id;
        try (RunningDrover drover = RunningDrover.start(folder, file)) {
            key = drover.issueKey("'name': 'owner'");
            id = respond(key.client(), "One", "").json().path("id").asString();
            insert(drover, key, "object:resp_old", STORED_OBJECT.formatted(key.id(), RESPONSE.length()));
            insert(drover, key, "piece:" + key.id() + ":t01", RESPONSE);
        }

        try (RunningDrover drover = RunningDrover.start(folder, file)) {
            TestClient owner = drover.anonymous().key(key.secret());

            assertThat(respond(drover.client(), "Two", id).status()).isEqualTo(404);
            assertThat(respond(owner, "Two", id).status()).isEqualTo(200);
            assertThat(provider.request(1).body()).containsSubsequence("One", "Hello", "Two");
            assertThat(owner.get("/v1/responses/resp_old").body()).isEqualTo(RESPONSE);
        }
    }

    private static ClientResponse respond(TestClient caller, String input, String previousId) {
        return caller.post(
                "/v1/responses",
                "{\"model\":\"m\",\"input\":\"%s\",\"previous_response_id\":%s}"
                        .formatted(input, previousId.isEmpty() ? "null" : '"' + previousId + '"'));
    }

    private static void insert(RunningDrover drover, IssuedKey key, String name, String body) {
        Database database = drover.bean(Database.class);
        database.inTransaction(() -> database.jdbc()
                .sql("INSERT INTO response_state (name, key_id, expires_at, bytes, body) VALUES (?, ?, ?, ?, ?)")
                .params(name, key.id(), Long.MAX_VALUE, body.length(), body.getBytes(UTF_8))
                .update());
    }
}
