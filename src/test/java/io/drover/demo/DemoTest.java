package io.drover.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverApplication;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.testing.NoonClock;
import io.drover.testing.RunningDrover;
import io.drover.testing.SignInBrowser;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;

/** Runs the demo as a user would, in a shell that is full of a real installation's settings. */
class DemoTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String CHAT = "{\"model\":\"demo-gpt\",\"messages\":[]}";

    @TempDir
    static Path real;

    private static ConfigurableApplicationContext drover;
    private static DemoConfigSource demo;

    @BeforeAll
    static void start() throws IOException {
        Path file = Files.writeString(real.resolve("drover.yaml"), "not: [valid");
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment
                .getPropertySources()
                .replace(
                        name,
                        new SystemEnvironmentPropertySource(
                                name,
                                Map.of(
                                        "OPENAI_API_KEY", "sk-real",
                                        "DROVER_CONFIG", file.toString(),
                                        "DROVER_ADMIN_KEY", "real-admin-key",
                                        "DROVER_MAX_REQUEST_SIZE", "not a size",
                                        "DROVER_DATA_DIR",
                                                real.resolve("from-variable").toString())));
        drover = new SpringApplicationBuilder(DroverApplication.class)
                .environment(environment)
                .initializers((GenericApplicationContext beans) -> RunningDrover.prepare(beans, NoonClock.CLOCK))
                .run(
                        "--demo",
                        "--server.port=0",
                        "--management.server.port=0",
                        "--drover.data-dir=" + real.resolve("from-flag"));
        demo = drover.getBean(DemoConfigSource.class);
    }

    @AfterAll
    static void leavesNoDataBehind() {
        Path data = drover.getBean(LiveConfig.class).current().settings().dataDir();
        assertThat(data).isNotEmptyDirectory();
        drover.close();
        assertThat(data).doesNotExist();
    }

    @Test
    void usesNothingOfTheRealInstallation() throws Exception {
        assertThat(real.toFile().list()).containsExactly("drover.yaml");
        assertThat(post("/admin/reload", "real-admin-key", "").statusCode()).isEqualTo(401);
        assertThat(post("/admin/reload", demo.adminKey(), "").statusCode()).isEqualTo(200);
        assertThat(drover.getBean(LiveConfig.class).current().providers())
                .isNotEmpty()
                .allSatisfy(provider -> assertThat(provider.address().baseUrl()).startsWith("http://127.0.0.1:"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/chat/completions                       | {"model":"demo-gpt"}       | simulated reply from demo-gpt
            /v1/responses                              | {"model":"demo-gpt"}       | simulated reply from demo-gpt
            /v1/messages                               | {"model":"demo-claude"}    | simulated reply from demo-claude
            /v1beta/models/demo-gemini:generateContent | {}                         | simulated reply from demo-gemini
            /v1/embeddings | {"model":"demo-embedding","input":["a","b"]}           | "index":1,"embedding":[
            /v1/embeddings | {"model":"demo-embedding","input":"a","encoding_format":"base64"} | "embedding":"
            /v1beta/models/demo-gemini-embedding:embedContent       | {"content":{}}    | "embedding":{"values":[
            /v1beta/models/demo-gemini-embedding:batchEmbedContents | {"requests":[{}]} | "embeddings":[{"values":[
            """)
    void wholeRepliesArePricedAndSayThatTheyAreSimulated(String path, String body, String expected) throws Exception {
        HttpResponse<String> reply = post(path, demo.clientKey(), body);

        assertThat(reply.body()).contains(expected, "simulated");
        assertThat(reply.headers().firstValue("x-drover-cost-usd").map(BigDecimal::new))
                .hasValueSatisfying(cost -> assertThat(cost).isPositive());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/chat/completions | {"model":"demo-gpt","stream":true}    | data: [DONE]
            /v1/responses        | {"model":"demo-gpt","stream":true}    | event: response.completed
            /v1/messages         | {"model":"demo-claude","stream":true} | event: message_stop
            /v1beta/models/demo-gemini:streamGenerateContent?alt=sse | {} | "finishReason":"STOP"
            """)
    void streamsWordByWordToTheDialectsOwnEnding(String path, String body, String ending) throws Exception {
        assertThat(post(path, demo.clientKey(), body).body())
                .containsSubsequence("\" simulated\"", "\" spent.\"", ending);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/responses/input_tokens             | {"model":"demo-gpt"}    | input_tokens
            /v1/messages/count_tokens              | {"model":"demo-claude"} | input_tokens
            /v1beta/models/demo-gemini:countTokens | {}                      | totalTokens
            """)
    void countsTokens(String path, String body, String field) throws Exception {
        assertThat(Json.MAPPER
                        .readTree(post(path, demo.clientKey(), body).body())
                        .path(field)
                        .asLong())
                .isPositive();
    }

    @Test
    void aCachedPromptIsReadInFullWhenItComesAgainInAShorterRequest() throws Exception {
        String body = """
        {%s"model":"demo-claude","messages":[{"role":"user","content":[
        {"type":"text","text":"Keep this.","cache_control":{"type":"ephemeral"}}]}]}""";
        post("/v1/messages", demo.clientKey(), body.formatted("\"max_tokens\":1000,\"temperature\":0.5,"));

        JsonNode usage = Json.MAPPER
                .readTree(post("/v1/messages", demo.clientKey(), body.formatted(""))
                        .body())
                .path("usage");

        assertThat(usage.path("cache_read_input_tokens").asLong()).isPositive();
        assertThat(usage.path("cache_creation_input_tokens").asLong()).isZero();
    }

    @Test
    void responsesAndConversationsAreStored() throws Exception {
        String conversation = Json.text(
                Json.MAPPER.readTree(
                        post("/v1/conversations", demo.clientKey(), "{}").body()),
                "id");
        String call = "{\"model\":\"demo-gpt\",\"input\":\"Hi\",\"conversation\":\"" + conversation + "\"}";
        String response = Json.text(
                Json.MAPPER.readTree(
                        post("/v1/responses", demo.clientKey(), call).body()),
                "id");

        for (String path : List.of("/v1/responses/" + response, "/v1/conversations/" + conversation + "/items")) {
            assertThat(send(request(url(path), demo.clientKey())).body()).contains("simulated reply from demo-gpt");
        }
    }

    @Test
    void providersTakeTheirOwnKeyAndNoOther() throws Exception {
        SimulatedProviderServer simulator = drover.getBean(SimulatedProviderServer.class);
        for (SimulatedProvider provider : simulator.providers()) {
            String test = post("/admin/providers/" + provider.name() + "/test", demo.adminKey(), "")
                    .body();
            assertThat(Json.MAPPER.readTree(test).path("ok").asBoolean())
                    .as(test)
                    .isTrue();
            assertThat(send(request(simulator.baseUrl(provider) + "/models", demo.clientKey()))
                            .statusCode())
                    .isEqualTo(401);
        }
    }

    @Test
    void anOutageMovesCallsToTheStandbyThenTheFallback() throws Exception {
        setProviderState("sim-openai/down");
        assertThat(post("/v1/chat/completions", demo.clientKey(), CHAT).body()).contains("demo-gpt at sim-standby");
        setProviderState("sim-standby/down");
        assertThat(post("/v1/chat/completions", demo.clientKey(), CHAT).body()).contains("demo-small at sim-local");
        assertThat(send(request(url("/admin/demo/providers"), demo.adminKey())).body())
                .contains("{\"name\":\"sim-standby\",\"type\":\"openai\",\"up\":false}");
        setProviderState("sim-openai/up");
        setProviderState("sim-standby/up");
        assertThat(post("/v1/chat/completions", demo.clientKey(), CHAT).body()).contains("demo-gpt at sim-openai");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sim-anthropic sim-bedrock | /v1/messages | {"model":"demo-claude","messages":[{"role":"user","content":"Hi"}]} | /content/0/text
        sim-gemini | /v1beta/models/demo-gemini:generateContent | {"contents":[{"parts":[{"text":"Hi"}]}]} | /candidates/0/content/parts/0/text
        """)
    void anOutageMovesOtherDialectsToDemoGpt(String providers, String path, String body, String text) throws Exception {
        for (String provider : providers.split(" ", -1)) {
            setProviderState(provider + "/down");
        }
        String reply = post(path, demo.clientKey(), body).body();
        for (String provider : providers.split(" ", -1)) {
            setProviderState(provider + "/up");
        }

        assertThat(Json.MAPPER.readTree(reply).at(text).asString("")).as(reply).contains("from demo-gpt");
    }

    @Test
    void anOutageAtAnthropicMovesClaudeToBedrock() throws Exception {
        setProviderState("sim-anthropic/down");
        String reply = post("/v1/messages", demo.clientKey(), "{\"model\":\"demo-claude\"}")
                .body();
        setProviderState("sim-anthropic/up");

        assertThat(reply).contains("demo-claude at sim-bedrock");
    }

    @Test
    void autoTheCacheAndStoredConversationsWork() throws Exception {
        String question = """
        {"model":"auto","messages":[{"role":"user","content":"Write a Python function that reverses a list"}]}""";
        HttpRequest.Builder call = request(url("/v1/chat/completions"), demo.clientKey())
                .POST(HttpRequest.BodyPublishers.ofString(question));

        assertThat(send(call.header("x-drover-cache", "on")).body()).contains("from demo-claude");
        assertThat(send(call).headers().firstValue("x-drover-cache")).hasValue("hit");
        send(call.header("x-drover-memory", "notes"));
        assertThat(send(request(url("/v1/memories/notes"), demo.clientKey())).body())
                .containsSubsequence("reverses a list", "from demo-claude");
    }

    @ParameterizedTest
    @CsvSource({
        "admin, admin, support-chat",
        "viewer, viewer, support-chat",
        "team-admin, member, member-laptop",
        "member, member, member-laptop"
    })
    void eachRoleSignsInAndHasAKeyToSee(String account, String role, String key) {
        SignInBrowser browser = new SignInBrowser(new TestClient(url("")));
        String choice = browser.get("/auth/login").header("location");
        assertThat(new TestClient(choice).get("").body()).contains("href=\"authorize/" + account + "?");

        String callback = new TestClient(choice.replace("/authorize?", "/authorize/" + account + "?"))
                .get("")
                .header("location");
        browser.get("/auth/callback?" + URI.create(callback).getRawQuery());

        assertThat(browser.get("/auth/me").json().path("role").asString()).isEqualTo(role);
        assertThat(browser.get("/admin/keys").rows("name")).contains(key);
    }

    @Test
    void onlyTheAdminKeyCausesAnOutage() throws Exception {
        String down = "/admin/demo/providers/sim-gemini/down";

        assertThat(post(down, "wrong", "").statusCode()).isEqualTo(401);
        assertThat(post(down, demo.clientKey(), "").statusCode()).isEqualTo(403);
        assertThat(post("/admin/demo/providers/nobody/down", demo.adminKey(), "")
                        .statusCode())
                .isEqualTo(404);
        assertThat(drover.getBean(SimulatedProviderServer.class)
                        .find("sim-gemini")
                        .orElseThrow()
                        .isUp())
                .isTrue();
    }

    private static void setProviderState(String providerAndState) throws Exception {
        assertThat(post("/admin/demo/providers/" + providerAndState, demo.adminKey(), "")
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void theDemoKeyCallsAToolOfTheHandbook() throws Exception {
        String call = """
        {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"handbook__read_page","arguments":{"page":"reviews"}}}""";

        assertThat(post("/mcp", demo.clientKey(), call).body()).contains("one approval");
    }

    private static HttpResponse<String> post(String path, String key, String body) throws Exception {
        return send(request(url(path), key).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static String url(String path) {
        return "http://127.0.0.1:" + drover.getEnvironment().getProperty("local.server.port") + path;
    }

    private static HttpRequest.Builder request(String url, String key) {
        return HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + key);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
