package io.drover.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.dialect.json.Json;
import io.drover.store.Database;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Tests which prompts and replies are kept, how much room they take, and how they are read and erased. */
class CaptureTest extends GatewayTest {
    private static final String ON = "capture: {enabled: true}";

    private final Random random = new Random();

    @AfterEach
    void allMemoryIsReleased() {
        await().until(() -> drover.scrape().sum("drover_capture_bytes_in_flight") == 0);
    }

    @Test
    void aKeyOverridesItsTeamWhichOverridesTheDefaultOfOff() {
        serve("openai", "teams: [{name: watched, capture: true}]").always(Sample::answer);
        IssuedKey exempt = drover.issueKey("'name':'exempt','team':'watched','capture':false");
        String byDefault = idOf(client.chat("m"));
        String byKey = idOf(exempt.client().chat("m"));
        exempt.patch("'capture':null");
        String byTeam = idOf(exempt.client().chat("m"));

        assertThat(contentOf(byTeam).get("reply")).isEqualTo(Json.MAPPER.readTree(Sample.CHAT.reply()));
        assertThat(List.of(byDefault, byKey))
                .allMatch(id -> admin.get(pathOf(id)).status() == 404);
        assertThat(client.get(pathOf(byTeam)).status()).isEqualTo(403);
        assertThat(exempt.patch("'capture':'yes'").error()).contains("true, false or null");
    }

    @Test
    void theSettingIsStoredWhereTheFirstReleaseDoesNotLook() {
        IssuedKey key = drover.issueKey("'name':'later','capture':true");

        assertThat(admin.get(key.path()).json().get("capture").asBoolean()).isTrue();
        assertThat(query("SELECT terms FROM client_keys WHERE id = ?", key)).doesNotContain("capture");
    }

    @ParameterizedTest
    @EnumSource(Sample.class)
    void aStreamIsOneReplyAndACutOneKeepsWhatWasSeen(Sample sample) {
        serve(sample.providerType(), ON)
                .next(
                        Script.stream(sample.events()),
                        Script.stream(sample.events().subList(0, textEvents(sample)))
                                .cut());

        JsonNode whole = contentOf(streamToEnd(sample));
        JsonNode cut = contentOf(streamToEnd(sample));

        assertThat(whole.get("request")).isEqualTo(Json.MAPPER.readTree(sample.request("m", true)));
        assertThat(whole.get("reply").toString()).contains("\"Hello wörld\"");
        assertThat(whole.has("error")).isFalse();
        assertThat(cut.get("reply").toString())
                .contains("\"Hello")
                .doesNotContainIgnoringCase("\"stop\"", "end_turn", "completed");
        assertThat(cut.at("/error/error/message").asString()).isNotEmpty();
    }

    @Test
    void aCallerWhoHangsUpLeavesWhatWasSeen() {
        serve("openai", ON).next(Script.stream(Sample.CHAT.opening()).stall());
        OpenStream stream = client.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");
        stream.hangUp();

        assertThat(contentOf(stream.header("x-drover-call-id"))
                        .at("/reply/choices/0/message/content")
                        .asString())
                .isEqualTo("Hello");
    }

    @Test
    void aFailedCallKeepsItsErrorWithoutTheProvidersKey() {
        serve("openai", ON).next(Script.status(400, "{\"error\":{\"message\":\"provider-secret may not count\"}}"));
        ClientResponse response = client.chat("m");

        assertThat(contentOf(idOf(response)).get("reply"))
                .isEqualTo(response.json())
                .asString()
                .doesNotContain("provider-secret");
    }

    @Test
    void cachedRepliesBatchEntriesAndStoredHistoryAreKept() {
        serve("openai", ON).always(Sample::answer);
        TestClient caching = client.header("x-drover-cache", "on");
        caching.chat("m");
        ClientResponse hit = caching.chat("m");
        TestClient remembering = client.header("x-drover-memory", "captured");
        remembering.chat("m");

        assertThat(hit.header("x-drover-cache")).isEqualTo("hit");
        assertThat(contentOf(idOf(hit)).get("reply")).isEqualTo(hit.json());
        assertThat(contentOf(idOf(remembering.chat("m"))).at("/request/messages"))
                .hasSize(3);

        IssuedKey key = drover.issueKey("'name':'batching'");
        key.client().post("/v1/batch", "{\"requests\":[" + Sample.CHAT.request("m", false) + "]}");
        await().until(() -> query("SELECT COUNT(root) FROM captured_calls WHERE key_id = ?", key)
                .equals("1"));
    }

    @Test
    void aHundredTurnsWithMovingCacheMarksTakeAboutTheRoomOfTheLast() {
        ScriptedProvider provider = serve("anthropic", ON);
        IssuedKey key = drover.issueKey("'name':'agent'");
        String system = textOf(20_000);
        List<String> history = new ArrayList<>();
        String request = "";
        String id = "";
        for (int turn = 0; turn < 100; turn++) {
            String question = textOf(6000);
            String answer = textOf(2000);
            history.add("""
                {"role":"user","content":[{"type":"text","text":"%s","cache_control":{"type":"ephemeral"}}]}""".formatted(question));
            request = """
                {"model":"m","max_tokens":100,"system":"%s","messages":[%s]}""".formatted(system, String.join(",", history));
            provider.next(Script.ok(Sample.MESSAGES.reply().replace("Hello wörld", answer)));
            id = idOf(key.client().post("/v1/messages", request));
            history.set(history.size() - 1, "{\"role\":\"user\",\"content\":\"" + question + "\"}");
            history.add("{\"role\":\"assistant\",\"content\":\"" + answer + "\"}");
        }

        assertThat(contentOf(id).get("request")).isEqualTo(Json.MAPPER.readTree(request));
        assertThat(query("SELECT COUNT(root) FROM captured_calls WHERE key_id = ?", key))
                .isEqualTo("100");
        assertThat(bytesOf(key)).isBetween((long) request.length(), request.length() * 3L / 2);
    }

    @Test
    void erasingRemovesFromTheDiskWhatOnlyThatCallUsed() throws IOException {
        serve("openai", ON).always(Sample::answer);
        IssuedKey key = drover.issueKey("'name':'erasing'");
        IssuedKey other = drover.issueKey("'name':'bystander'");
        String shared = textOf(1000);
        String own = textOf(600);
        String first = ask(key, shared, shared);
        String second = ask(key, shared, own);
        String others = ask(other, shared, shared);
        JsonNode before = contentOf(first);
        contentOf(others);
        assertThat(bytesOf(other)).isGreaterThan(shared.length());
        assertThat(databaseFiles().contains(own)).isTrue();

        assertThat(admin.send("DELETE", pathOf(second), "").status()).isEqualTo(204);

        assertThat(databaseFiles().contains(own)).isFalse();
        assertThat(admin.get(pathOf(second)).error()).contains("erased");
        assertThat(contentOf(first)).isEqualTo(before);
        admin.send("DELETE", pathOf(first), "");
        assertThat(query("SELECT COUNT(*) FROM captured_pieces WHERE key_id = ?", key))
                .isEqualTo("0");
        assertThat(bytesOf(key)).isZero();
        assertThat(contentOf(others)).isEqualTo(before);
        ClientResponse audit = admin.get("/admin/audit");
        assertThat(audit.body()).doesNotContain(shared);
        assertThat(audit.json()
                        .get("data")
                        .valueStream()
                        .filter(entry -> entry.get("subject").asString().equals(first))
                        .map(entry -> entry.get("action").asString()))
                .containsExactlyInAnyOrder("content.read", "content.read", "content.erase");
    }

    @Test
    void aCallThatIsTooLargeIsAnsweredAndSaysWhyItIsNotKept() {
        serve("openai", "capture: {enabled: true, max-call-size: 10KB}").always(Sample::answer);
        String id = ask(drover.issueKey("'name':'wordy'"), textOf(11_000));

        drover.awaitCapture(id);
        assertThat(admin.get(pathOf(id)).error()).contains("capture.max-call-size");
        awaitMetricIncrease(1, "drover_capture_calls_total", "result=too_large");
    }

    @Test
    void aBusyKeyLosesItsOwnOldestCallsAndNotThoseOfAQuietOne() {
        serve("openai", "capture: {enabled: true, max-size: 1MB}").always(Sample::answer);
        String quiet = ask(drover.issueKey("'name':'quiet'"), "Are you there?");
        IssuedKey busy = drover.issueKey("'name':'busy'");
        List<String> ids =
                IntStream.range(0, 8).mapToObj(i -> ask(busy, textOf(100_000))).toList();

        contentOf(ids.get(7));
        await().until(() -> bytesOf(busy) <= 512 * 1024);
        assertThat(admin.get(pathOf(ids.get(0))).error()).contains("make room");
        assertThat(contentOf(quiet).toString()).contains("Are you there?");
    }

    @Test
    void contentExpiresEvenAfterCaptureIsSwitchedOff() {
        serve("openai", ON).always(Sample::answer);
        IssuedKey key = drover.issueKey("'name':'fleeting'");
        String id = ask(key, textOf(1000));
        contentOf(id);

        serve("openai", "capture: {retention: 1ms}");

        await().atMost(Duration.ofSeconds(30)).until(() -> bytesOf(key) == 0);
        assertThat(admin.get(pathOf(id)).status()).isEqualTo(404);
        drover.awaitRecord(id);
    }

    /** Returns how many of the sample's events it takes to reach its first text. */
    private static int textEvents(Sample sample) {
        return sample == Sample.CHAT || sample == Sample.GEMINI ? 2 : 3;
    }

    private String streamToEnd(Sample sample) {
        return idOf(client.post(sample.path("m", true), sample.request("m", true)));
    }

    private static String ask(IssuedKey key, String... texts) {
        String messages = Stream.of(texts)
                .map("{'role':'user','content':'%s'}"::formatted)
                .collect(Collectors.joining(","));
        ClientResponse response =
                key.client().send("POST", "/v1/chat/completions", "{'model':'m','messages':[" + messages + "]}");
        assertThat(response.status()).isEqualTo(200);
        return idOf(response);
    }

    private String textOf(int length) {
        return new String(random.ints(length, 'a', 'z').toArray(), 0, length);
    }

    private JsonNode contentOf(String id) {
        drover.awaitCapture(id);
        ClientResponse response = admin.get(pathOf(id));
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return response.json();
    }

    private long bytesOf(IssuedKey key) {
        return Long.parseLong(query("SELECT bytes FROM captured_bytes WHERE key_id = ?", key));
    }

    private String query(String sql, IssuedKey key) {
        return drover.bean(Database.class)
                .jdbc()
                .sql(sql)
                .param(key.id())
                .query(String.class)
                .single();
    }

    /** Another process reads the files, because closing one of them here would drop SQLite's locks. */
    private String databaseFiles() throws IOException {
        Process cat = new ProcessBuilder("cat", "drover.db", "drover.db-wal")
                .directory(drover.dataDir().toFile())
                .start();
        return new String(cat.getInputStream().readAllBytes(), ISO_8859_1);
    }

    private static String idOf(ClientResponse response) {
        return String.valueOf(response.header("x-drover-call-id"));
    }

    private static String pathOf(String id) {
        return "/admin/calls/" + id + "/content";
    }
}
