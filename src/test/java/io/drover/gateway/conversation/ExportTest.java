package io.drover.gateway.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Digests;
import io.drover.store.Database;
import io.drover.testing.ClientResponse;
import io.drover.testing.LoopbackServer;
import io.drover.testing.RunningDrover;
import io.drover.testing.ScriptedProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the export, import, listing and deletion of stored conversations. */
class ExportTest extends MemoryTestBase {

    private static final String HELLO = "{\"messages\":[{\"role\":\"user\",\"content\":\"Hello\"}]}";

    @Test
    void anExportCanBeImportedAsItIs() {
        ClientResponse first = put("""
        {"messages":[{"role":"user","content":"안녕 \\ud83d\\ude00 \\ud83d \\u0000","extra":[1.10,1e2,-0.0,12345678901234567890123]}]}""");
        ClientResponse export = client.get(path);

        assertThat(first.status()).isEqualTo(201);
        assertThat(export.json().path("sha256")).isEqualTo(first.json().path("sha256"));
        assertThat(put(export.body()).status()).isEqualTo(200);
        assertThat(messages()).isEqualTo(export.json().path("messages"));
    }

    @Test
    void anExportIsCountedInMemoryUntilItIsReadOrItsCallerIsCutOff() throws IOException {
        serve("openai", "max-request-size: 20MB", "max-bytes-in-flight: 20MB");
        put(HELLO.replace("Hello", "x".repeat(12_000_000)));

        try (Socket stalled = beginExport()) {
            assertThat(LoopbackServer.readHead(stalled.getInputStream()).get(0)).contains("200");
            assertThat(client.get(path).status()).isEqualTo(503);
        }
        awaitNoBytesInFlight();
        assertThat(client.get(path).status()).isEqualTo(200);
        awaitNoBytesInFlight();

        serve("openai", "resilience: {idle-timeout: 4s}");
        try (Socket stalled = beginExport()) {
            LoopbackServer.readHead(stalled.getInputStream());
            awaitNoBytesInFlight();
            assertThat(stalled.getInputStream().readAllBytes().length).isLessThan(12_000_000);
        }
        delete();
    }

    @Test
    void theChecksumIsOfTheCompactMessagesWithSortedKeys() {
        assertThat(put(HELLO).json().path("sha256").asString())
                .isEqualTo(HexFormat.of()
                        .formatHex(Digests.sha256("[{\"content\":\"Hello\",\"role\":\"user\"}]".getBytes(UTF_8))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"messages":[],"sha256":"00"}                                 | sha256 does not match
        {"messages":[],"sha256":7}                                    | sha256 does not match
        {"messages":[],"sha":"00"}                                    | sha is not a field
        {"messages":"Hi"}                                             | messages must be a list
        {"messages":[{"role":"user","content":"Hi"},{"role":"bot"}]}  | messages[1].role
        {"messages":[{"role":"user"}]}                                | messages[0].content
        """)
    void aBadImportChangesNothing(String body, String complaint) {
        put(HELLO);

        ClientResponse answer = put(body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains(complaint);
        assertThat(stored()).containsExactly("user: Hello");
    }

    @Test
    void anotherKeySeesNothingOfIt() {
        ScriptedProvider provider = serve("openai");
        put(HELLO);

        assertThat(admin.get(path).status()).isEqualTo(404);
        assertThat(admin.get("/v1/memories").body()).doesNotContain(id);
        assertThat(drover.anonymous().get(path).status()).isEqualTo(401);
        admin.header("x-drover-memory", id).chat("m");

        assertThat(provider.onlyRequest().json().path("messages")).hasSize(1);
        assertThat(stored()).containsExactly("user: Hello");
    }

    @Test
    void itIsListedUntilItIsDeleted() {
        put(HELLO);
        String page = "/v1/memories?limit=1&after=" + id.substring(0, id.length() - 1);

        assertThat(client.get(page).json().at("/data/0").toString()).contains(id, "\"messages\":1");
        assertThat(delete().status()).isEqualTo(204);
        assertThat(delete().status()).isEqualTo(404);
        assertThat(client.get(page).body()).doesNotContain(id);
    }

    @Test
    void deletingItWipesItFromTheDatabaseFile() throws IOException {
        put("{\"messages\":[{\"role\":\"user\",\"content\":\"" + "to be forgotten ".repeat(2000) + "\"}]}");
        assertThat(databaseFileHolds("to be forgotten")).isTrue();

        delete();

        assertThat(databaseFileHolds("to be forgotten")).isFalse();
    }

    private boolean databaseFileHolds(String text) throws IOException {
        drover.bean(Database.class)
                .jdbc()
                .sql("PRAGMA wal_checkpoint(TRUNCATE)")
                .query()
                .listOfRows();
        return Files.readString(drover.dataDir().resolve("drover.db"), StandardCharsets.ISO_8859_1)
                .contains(text);
    }

    private Socket beginExport() throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(10_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), drover.port()));
        socket.getOutputStream()
                .write("GET %s HTTP/1.1\r\nhost: drover\r\nx-api-key: %s\r\n\r\n"
                        .formatted(path, RunningDrover.CLIENT_KEY)
                        .getBytes(UTF_8));
        return socket;
    }
}
