package io.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.TestClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs two replicas on a cluster of three shards. The address names only the first primary, which has a standby. */
class RedisClusterIT implements LimitsContract, RedisFailoverContract {
    private static final int SHARDS = 3;

    @RegisterExtension
    static final StartedResources STARTED = new StartedResources();

    private static final List<StoreServer> SERVERS = new ArrayList<>();
    private static final List<RedisCommands<String, String>> NODES = new ArrayList<>();

    private static Installation gateway;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        RedisClient client = STARTED.add(RedisClient.create());
        int firstBusPort = StoreServer.freePort();
        for (int node = 0; node <= SHARDS; node++) {
            String flags =
                    "--cluster-enabled yes --cluster-node-timeout 1500 --repl-diskless-sync-delay 0 --cluster-port "
                            + (node == 0 ? firstBusPort : StoreServer.freePort());
            SERVERS.add(STARTED.add(LocalServer.redis(List.of(flags.split(" ")))));
            RedisCommands<String, String> commands = client.connect(
                            RedisURI.create("127.0.0.1", SERVERS.get(node).port()))
                    .sync();
            NODES.add(commands);
            if (node < SHARDS) {
                commands.clusterSetConfigEpoch(node + 1L);
                commands.clusterAddSlots(IntStream.range(16_384 * node / SHARDS, 16_384 * (node + 1) / SHARDS)
                        .toArray());
            }
            commands.dispatch(
                    CommandType.CLUSTER,
                    new StatusOutput<>(StringCodec.UTF8),
                    new CommandArgs<>(StringCodec.UTF8)
                            .add("MEET")
                            .add("127.0.0.1")
                            .add(SERVERS.get(0).port())
                            .add(firstBusPort));
        }
        StoreServer postgres = STARTED.add(StoreServer.postgres());
        RedisCommands<String, String> standby = NODES.get(SHARDS);
        await().atMost(RECOVERY_TIMEOUT)
                .until(() -> NODES.stream().allMatch(node -> node.clusterInfo().contains("cluster_state:ok")));
        standby.clusterReplicate(NODES.get(0).clusterMyId());
        gateway = STARTED.add(Installation.replicated(
                folder,
                postgres,
                "redis://127.0.0.1:" + SERVERS.get(0).port(),
                // Under a budget for all keys, every model needs a price.
                file -> RedisFailoverContract.withEveryLimit(file)
                        .replaceAll("name: (paced|narrow|fragile),", "$0 price: {input: 2, output: 10},"),
                "budget: {usd: 1000, period: total}\n"));
        await().atMost(RECOVERY_TIMEOUT).until(() -> standby.info("replication").contains("master_link_status:up"));
    }

    @Override
    public Installation gateway() {
        return gateway;
    }

    @Override
    public void killPrimary() {
        SERVERS.get(0).kill();
    }

    @Test
    void aTeamAndItsKeysShareASlotAndOtherPayersAreSpreadOverTheShards() {
        String member = issueKeyWithEveryLimit("beside-its-team");
        assertThat(gateway.caller(0, member).chat("m").status()).isEqualTo(200);
        String id = gateway.caller(0, member).get("/v1/me").json().get("id").asString();
        await().untilAsserted(() ->
                assertThat(tagsOf("*:spent:*:key_id:" + id)).hasSize(1).isEqualTo(tagsOf("*:spent:*:team:wide")));

        Redis redis = gateway.first().bean(Redis.class);
        IntStream.range(0, 300)
                .forEach(team -> redis.getAndSet("team:spread" + team, "1", Duration.ofMinutes(1))
                        .block());
        assertThat(NODES.subList(1, SHARDS))
                .allSatisfy(node -> assertThat(node.keys("*:team:spread*")).hasSizeBetween(70, 130));
    }

    @Test
    void aBudgetThatRefusesInAnotherSlotLeavesNothingReservedInTheFirst() {
        String key = issueKeyWithEveryLimit("given-back");
        Redis redis = gateway.first().bean(Redis.class);
        assertThat(RedisPartitions.partitionOf("total:")).isNotEqualTo(RedisPartitions.partitionOf("team:wide"));
        // Only Redis knows of this reservation, as it would of another replica's.
        Redis.Lease all = redis.trackLease(List.of(new RedisKey("total:", "reserved:total:")), 1_000_000_000_000L, "");
        try {
            assertThat(gateway.caller(0, key).chat("m").error()).startsWith("This gateway has the rest of its budget");
            await().until(() -> tagsOf("*:reserved:team:wide").isEmpty());
        } finally {
            all.release(() -> redis.runInGroup(
                            RedisScript.load("settle"),
                            List.of(new RedisKey("total:", "reserved:total:")),
                            List.of("1000000000000", "0")))
                    .block();
        }
    }

    @Test
    void aStoredResponseIsContinuedOnTheOtherReplica() {
        String id = gateway.first()
                .client()
                .post("/v1/responses", "{\"model\":\"m\",\"input\":\"Remember the heron.\"}")
                .json()
                .get("id")
                .asString();
        int sent = gateway.provider().requests().size();

        assertThat(gateway.second()
                        .client()
                        .post(
                                "/v1/responses",
                                "{\"model\":\"m\",\"input\":\"Which?\",\"previous_response_id\":\"" + id + "\"}")
                        .status())
                .isEqualTo(200);
        assertThat(gateway.provider().request(sent).body()).contains("heron");
    }

    @Test
    void aCachedReplyServesBothReplicasUntilTheCacheIsCleared() {
        String key = gateway.issueKey("{\"name\":\"repeating\"}");
        TestClient first = gateway.caller(0, key).header("x-drover-cache", "on");
        TestClient second = gateway.caller(1, key).header("x-drover-cache", "on");

        assertThat(first.chat("m").header("x-drover-cache")).isEqualTo("miss");
        // The first replica reads after it has written, so its hit shows that the reply has arrived.
        assertThat(first.chat("m").header("x-drover-cache")).isEqualTo("hit");
        assertThat(second.chat("m").header("x-drover-cache")).isEqualTo("hit");

        ClientResponse cleared = gateway.second().admin().send("DELETE", "/admin/cache", "");

        assertThat(cleared.json().path("removed").asInt()).isOne();
        assertThat(first.chat("m").header("x-drover-cache")).isEqualTo("miss");
    }

    /** This also shows that a cluster lets the script evict through keys that it does not declare. */
    @Test
    void aStoredValueThatWasOnlyRenewedStillCountsAgainstTheLimit() {
        writeState("reader", "put", 1500, "", "", "renewed", "400", "old", "lapsed", "1", "old");
        assertThat(writeState("reader", "renew", 60_000, "renewed")).isEmpty();
        await().until(() -> readState("lapsed").isEmpty());
        writeState("other", "put", 60_000, "", "", "unrelated", "1", "new");
        assertThat(readState("renewed")).isEqualTo("old");

        writeState("reader", "put", 120_000, "", "", "newest", "400", "new");

        assertThat(readState("renewed")).isEmpty();
        assertThat(readState("newest")).isEqualTo("new");
    }

    /** Runs the script of stored responses under a prefix of its own, where one key may have 500 bytes. */
    private static List<String> writeState(String keyId, String operation, int ttlMillis, String... more) {
        List<String> arguments = new ArrayList<>(List.of(keyId, operation, Integer.toString(ttlMillis), "1000"));
        arguments.addAll(List.of(more));
        return gateway.first()
                .bean(Redis.class)
                .run(RedisScript.load("response-state"), List.of("state:"), arguments)
                .block()
                .values();
    }

    private static String readState(String name) {
        return gateway.first()
                .bean(Redis.class)
                .readKeys(List.of(new RedisKey("state:", "state:" + name)))
                .block()
                .get(0);
    }

    /** Returns the hash tags of the keys that match. The standby answers for the first shard, whose primary may be dead. */
    private static Set<String> tagsOf(String pattern) {
        return NODES.stream()
                .skip(1)
                .flatMap(node -> node.keys(pattern).stream())
                .map(key -> key.substring(key.indexOf('{'), key.indexOf('}')))
                .collect(Collectors.toSet());
    }
}
