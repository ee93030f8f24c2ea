package io.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.config.ConfigException;
import io.drover.config.ConfigFile;
import io.drover.config.ConfigSnapshots;
import io.drover.config.LiveConfig;
import io.drover.testing.CapturedConsole;
import io.drover.testing.PrivateCa;
import io.drover.testing.RunningDrover;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;

/** Tests how Drover connects to Redis, and what it reports about a Redis that it cannot use. */
class RedisConnectionSettingsIT {
    private final DefaultSslBundleRegistry bundles = new DefaultSslBundleRegistry();

    @Test
    void aWrongPasswordStopsTheStartAndIsNotQuoted() {
        try (StoreServer server = StoreServer.redis("--requirepass", "p@ss")) {
            try (Redis redis = connect("redis-url: 'redis://:p%40ss@127.0.0.1:" + server.port() + "'")) {
                assertThat(redis.isUp()).isTrue();
            }

            assertThatThrownBy(() -> connect("redis-url: 'redis://:hush@127.0.0.1:" + server.port() + "'")
                            .close())
                    .hasMessageContaining("drover.redis-url")
                    .hasMessageNotContaining("hush");
        }
    }

    @Test
    void tlsNeedsTheServersCaToBeTrusted(@TempDir Path folder) throws Exception {
        PrivateCa ca = PrivateCa.createIn(folder);
        KeyStore store = KeyStore.getInstance(ca.keyStore().toFile(), PrivateCa.PASSWORD.toCharArray());
        Path certificate =
                pem(folder, "CERTIFICATE", store.getCertificate("leaf").getEncoded());
        Path key = pem(
                folder,
                "PRIVATE KEY",
                store.getKey("leaf", PrivateCa.PASSWORD.toCharArray()).getEncoded());
        bundles.registerBundle(
                "ours",
                SslBundle.of(
                        new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(Files.readString(ca.caPem())))));

        try (StoreServer server = LocalServer.redis(List.of(
                        "--port",
                        "0",
                        "--tls-port",
                        "PORT",
                        "--tls-auth-clients",
                        "no",
                        "--tls-cert-file",
                        certificate.toString(),
                        "--tls-key-file",
                        key.toString()));
                Redis trusting =
                        connect("redis-url: 'rediss://localhost:" + server.port() + "'\nredis-ssl-bundle: ours");
                Redis untrusting = connect("redis-url: 'rediss://localhost:" + server.port() + "'")) {
            assertThat(trusting.isUp()).as(trusting.failureReason()).isTrue();
            assertThat(untrusting.isUp()).isFalse();
        }
    }

    @Test
    void aBundleThatCannotBeReadIsAConfigurationError() {
        bundles.registerBundle(
                "ours", SslBundle.of(new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate("absent.pem"))));

        assertThatThrownBy(() -> connect("redis-url: 'rediss://127.0.0.1:%d'\nredis-ssl-bundle: ours"
                                .formatted(StoreServer.freePort()))
                        .close())
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("drover.redis-ssl-bundle", "cannot be read");
    }

    private Redis connect(String settings) {
        String file = RunningDrover.configFile(
                "providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]\n" + settings);
        return new Redis(
                new LiveConfig(() -> ConfigFile.of("test", file), RunningDrover.environment(Map.of())), bundles);
    }

    private static Path pem(Path folder, String kind, byte[] der) throws IOException {
        return Files.writeString(
                folder.resolve(kind + ".pem"),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(der)));
    }

    @Test
    void aRedisThatIsNotConfiguredIsNotDown() {
        try (Redis none = connect("")) {
            assertThat(none.isDown()).isFalse();
        }
    }

    @Test
    void aFullRedisCountsAsDown() {
        try (StoreServer server = StoreServer.redis("--maxmemory", "1");
                Redis redis = connect("redis-url: 'redis://127.0.0.1:" + server.port() + "'")) {
            assertThat(redis.isDown()).isTrue();
            assertThat(redis.failureReason()).contains("OOM");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --replicaof 127.0.0.1 0                              | read-only replica
        --user default on nopass ~* +@all -eval              | ACL
        --user default on nopass ~* +@all -hincrby           | ACL
        --user default on nopass ~drover:1:replicas +@all    | ACL
        """)
    void aRedisThatWouldRefuseAScriptIsDownAndSaysWhy(String flags, String cause) {
        try (StoreServer server = StoreServer.redis(flags.split(" "));
                Redis redis = connect("redis-url: 'redis://127.0.0.1:" + server.port() + "'")) {
            assertThat(redis.isDown()).isTrue();
            assertThat(redis.failureReason()).contains(cause);
        }
    }

    @Test
    void aClusterIsDownAtEveryHeartbeatAndIsLoggedOnce() {
        CapturedConsole output = new CapturedConsole();
        try (StoreServer server =
                        StoreServer.redis("--cluster-enabled", "yes", "--cluster-port", "" + StoreServer.freePort());
                RedisClient client = RedisClient.create("redis://127.0.0.1:" + server.port())) {
            RedisCommands<String, String> commands = client.connect().sync();
            commands.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            await().until(() -> commands.clusterInfo().contains("cluster_state:ok"));
            try (Redis redis = connect("redis-url: 'redis://127.0.0.1:" + server.port() + "'")) {
                for (int beat = 0; beat < 3; beat++) {
                    assertThat(redis.isDown()).isTrue();
                    assertThat(redis.failureReason()).contains("cluster mode", "CROSSSLOT");
                    runHeartbeat(redis);
                }
            }
        }
        output.awaitLine("cluster mode");
        assertThat(output.text()).containsOnlyOnce("cluster mode");
    }

    @Test
    void aRefusalThatTheHeartbeatCannotSeeDoesNotMakeHealthFlap() {
        try (StoreServer server = StoreServer.redis();
                RedisClient client = RedisClient.create("redis://127.0.0.1:" + server.port());
                Redis redis = connect("redis-url: 'redis://127.0.0.1:" + server.port() + "'")) {
            client.connect().sync().lpush("drover:1:alert:a", "not a string");

            for (int call = 0; call < 2; call++) {
                assertThat(redis.isUp()).isTrue();
                redis.read(List.of("alert:a")).block();
                runHeartbeat(redis);
            }

            assertThat(redis.isDown()).isTrue();
            assertThat(redis.failureReason()).contains("WRONGTYPE");
        }
    }

    private static void runHeartbeat(Redis redis) {
        ScheduledTaskRegistrar tasks = new ScheduledTaskRegistrar();
        redis.configureTasks(tasks);
        tasks.getFixedDelayTaskList().forEach(task -> task.getRunnable().run());
    }

    @Test
    void aHostWithAnUnderscoreKeepsItsPortAndPassword() {
        String url = "redis://:hush@my_redis:6380/2";
        RedisConnectionSettings settings = RedisConnectionSettings.of(
                url, ConfigSnapshots.of("drover.providers: [{name: p, type: openai, api-keys: [k]}]"), bundles);
        settings.client().shutdown();

        assertThat(settings.address())
                .extracting(RedisURI::getHost, RedisURI::getPort, RedisURI::getDatabase)
                .containsExactly("my_redis", 6380, 2);
        assertThat(settings.address()
                        .getCredentialsProvider()
                        .resolveCredentials()
                        .block()
                        .getPassword())
                .isEqualTo("hush".toCharArray());
    }
}
