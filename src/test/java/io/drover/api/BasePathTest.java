package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.CapturedConsole;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import io.drover.testing.TestSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests Drover with {@code spring.webflux.base-path} set. */
class BasePathTest {
    /** One test covers every kind of route, because starting Drover takes seconds. */
    @Test
    void everyRouteIsServedBelowTheBasePath(@TempDir Path folder) {
        CapturedConsole output = new CapturedConsole();
        try (ScriptedProvider provider = new ScriptedProvider();
                RunningDrover drover = RunningDrover.start(
                        folder,
                        RunningDrover.configFile("""
                        providers: [{name: p, type: openai, base-url: '%s', api-keys: [k]}]
                        models: [{name: m, deployments: [{provider: p}]}]
                        """.formatted(provider.url())) + "spring.webflux.base-path: /llm\n")) {
            TestClient anonymous = new TestClient("http://127.0.0.1:" + drover.port() + "/llm");
            TestClient client = anonymous.key(RunningDrover.CLIENT_KEY);

            for (Sample sample : Sample.values()) {
                assertThat(client.call(sample, "m").status()).as(sample.name()).isEqualTo(200);
            }
            try (TestSocket socket = new TestSocket(drover, "/llm/v1/responses", RunningDrover.CLIENT_KEY)) {
                socket.create("'input':'Hi'").completedId();
            }
            assertThat(client.get("/v1/chat/completions").error()).contains("takes POST");
            assertThat(client.post("/model/m/invoke", "{}").body()).contains("On InvokeModel");
            assertThat(client.get("/v1/models").rows("id")).contains("m");
            assertThat(anonymous.get("/admin/keys").status()).isEqualTo(401);
            assertThat(anonymous.get("/ui").status()).isEqualTo(200);
            assertThat(anonymous.get("/").header("location")).isEqualTo("./ui");
            assertThat(anonymous.get("").header("location")).isEqualTo("./llm/ui");
            assertThat(output.awaitLine("The dashboard is at")).contains(drover.port() + "/llm/ui");
            assertThat(drover.client().chat("m").status()).isEqualTo(404);
            assertThat(client.get("v1/models").status()).isEqualTo(404);
            assertThat(drover.management().get("/actuator/health/liveness").status())
                    .isEqualTo(200);
            assertThat(output.awaitLine("Drover serves")).contains(drover.port() + "/llm,");
        }
    }
}
