package io.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.RunningDrover;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * A gateway with its provider and alert webhook. {@code first} and {@code second} are either two replicas or the same
 * process, so that one test can run against both. Each call to the model {@code m} costs $0.00007.
 */
record Installation(RunningDrover first, RunningDrover second, ScriptedProvider provider, ScriptedProvider webhook)
        implements AutoCloseable {
    static final BigDecimal CALL_USD = new BigDecimal("0.00007");

    static Installation single(Path folder) {
        ScriptedProvider provider = new ScriptedProvider();
        ScriptedProvider webhook = new ScriptedProvider().always(Script.ok("{}"));
        RunningDrover only = RunningDrover.start(folder, configFile(provider, webhook, ""));
        return new Installation(only, only, provider, webhook);
    }

    /** Starts two replicas at the same time, on an empty database. */
    static Installation replicated(Path folder, StoreServer postgres, StoreServer redis, String... moreSettings)
            throws IOException {
        return replicated(
                folder, postgres, "redis://127.0.0.1:" + redis.port(), file -> file, String.join("", moreSettings));
    }

    /** @param edit changes the usual configuration file */
    static Installation replicated(
            Path folder, StoreServer postgres, String redisUrl, UnaryOperator<String> edit, String moreSettings)
            throws IOException {
        ScriptedProvider provider = new ScriptedProvider();
        ScriptedProvider webhook = new ScriptedProvider().always(Script.ok("{}"));
        // A call whose budget is reserved would wait 8 seconds for its refusal. The single process keeps that default.
        String file = edit.apply(
                configFile(provider, webhook, moreSettings + databaseUrl(postgres) + "redis-url: '" + redisUrl + "'")
                        .replace("name: m,", "name: m, resilience: {queue-timeout: 100ms},"));
        Path first = Files.createDirectory(folder.resolve("one"));
        CompletableFuture<RunningDrover> one =
                CompletableFuture.supplyAsync(() -> RunningDrover.start(first, file), task -> new Thread(task).start());
        RunningDrover other = RunningDrover.start(Files.createDirectory(folder.resolve("other")), file);
        return new Installation(one.join(), other, provider, webhook);
    }

    static String databaseUrl(StoreServer postgres) {
        return "database-url: postgresql://drover@127.0.0.1:" + postgres.port() + "/postgres\n";
    }

    static String configFile(ScriptedProvider provider, ScriptedProvider webhook, String more) {
        return RunningDrover.configFile("""
        guardrails: [{name: addresses, type: pii, action: flag}]
        providers:
          - {name: p, type: openai-compatible, base-url: '%1$s'}
          - {name: a, type: anthropic, base-url: '%1$s', api-keys: [provider-secret]}
        models:
          - {name: m, deployments: [{provider: p}], price: {input: 2, output: 10}}
          - {name: paced, deployments: [{provider: p, rpm: 2}], resilience: {queue-timeout: 1s}}
          - {name: narrow, deployments: [{provider: p, max-concurrent: 1}]}
          - {name: fragile, deployments: [{provider: p}], resilience: {attempts: 1, breaker: {failures: 1}}}
          - {name: claude-sonnet-4-5, deployments: [{provider: a}]}
        teams: [{name: tight, rpm: 1}]
        max-storage-per-key: 1MB
        capture: {max-size: 1MB}
        cache: {max-size: 100KB}
        alerts: {webhook-url: '%2$s'}
        """.formatted(provider.url(), webhook.url()) + more);
    }

    RunningDrover replicaFor(int turn) {
        return turn % 2 == 0 ? first : second;
    }

    /** Issues a key, and returns its secret once both replicas accept it. */
    String issueKey(String policyJson) {
        ClientResponse issued = first.admin().post("/admin/keys", policyJson);
        assertThat(issued.status()).as(issued.body()).isEqualTo(201);
        String secret = issued.json().get("secret").asString();
        await().until(() -> second.anonymous().key(secret).get("/v1/me").status() == 200);
        return secret;
    }

    /** Makes a model by API, and returns once both replicas have it. */
    void addModel(String name, String deploymentsJson) {
        ClientResponse made = first.admin()
                .send("POST", "/admin/models", "{'name': '%s', 'deployments': [%s]}".formatted(name, deploymentsJson));
        assertThat(made.status()).as(made.body()).isEqualTo(201);
        await().until(() ->
                second.admin().get("/admin/deployments").rows("model").contains(name));
    }

    TestClient caller(int turn, String secret) {
        return replicaFor(turn).anonymous().key(secret);
    }

    /** Makes calls one after another, alternating between the replicas, and returns their statuses. */
    List<Integer> statuses(int calls, String secret, String model) {
        return IntStream.range(0, calls)
                .mapToObj(turn -> caller(turn, secret).chat(model).status())
                .toList();
    }

    /** Waits until a key's row in {@code /admin/usage} has this many calls, and returns the row. */
    JsonNode awaitUsage(String keyName, int calls) {
        return await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> second.admin()
                                .get("/admin/usage?group_by=key")
                                .json()
                                .path("data")
                                .valueStream()
                                .filter(row -> row.get("group").asString().equals(keyName)
                                        && row.get("calls").asInt() == calls)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        first.close();
        second.close();
        provider.close();
        webhook.close();
    }
}
