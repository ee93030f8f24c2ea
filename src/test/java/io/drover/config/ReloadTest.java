package io.drover.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Checks that a running Drover applies a changed configuration, and keeps the old one if the new one has an error. */
class ReloadTest extends GatewayTest {
    @Test
    void anInvalidFileIsRefusedAndTheOldConfigurationStays() {
        serve("openai");

        ClientResponse answer = drover.reload("modles: [x]");

        assertThat(answer.toString()).startsWith("400").contains("drover.yaml, line 2", "Did you mean models?");
        assertThat(client.chat("m").status()).isEqualTo(200);
    }

    @Test
    void aFileThatIsEmptiedIsRefused() throws IOException {
        serve("openai");

        Files.writeString(drover.file(), "# nothing yet\n");

        assertThat(drover.admin().post("/admin/reload", "").toString())
                .startsWith("400")
                .contains("is empty");
        assertThat(client.chat("m").status()).isEqualTo(200);
    }

    @Test
    void aChangedFileIsNoticedAndAnInvalidOneIsLogged() throws IOException {
        serve("openai");

        Files.writeString(drover.file(), "drover: [");
        assertThat(output.awaitLine("the old one stays")).contains("not valid YAML");
        assertThat(client.chat("m").status()).isEqualTo(200);

        Files.writeString(drover.file(), serving("edited"));
        await().until(() -> client.chat("edited").status() == 200);
    }

    /** Kubernetes updates a mounted ConfigMap in this way. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSwappedSymlinkAboveTheFileIsNoticed(@TempDir Path folder) throws IOException {
        for (String version : List.of("before", "after")) {
            Files.writeString(Files.createDirectory(folder.resolve(version)).resolve("drover.yaml"), serving(version));
        }
        Path data = Files.createSymbolicLink(folder.resolve("..data"), folder.resolve("before"));
        Files.delete(drover.file());
        Files.createSymbolicLink(drover.file(), data.resolve("drover.yaml"));
        try {
            assertThat(admin.post("/admin/reload", "").status()).isEqualTo(200);

            Path next = Files.createSymbolicLink(folder.resolve("..next"), folder.resolve("after"));
            Files.move(next, data, StandardCopyOption.ATOMIC_MOVE);

            await().until(() -> client.chat("after").status() == 200);
        } finally {
            Files.delete(drover.file());
        }
    }

    /** Kubernetes updates a mounted Secret in this way. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSecretInAFileIsRotatedByASwappedSymlink(@TempDir Path folder) throws IOException {
        for (String version : List.of("before", "after")) {
            Files.writeString(Files.createDirectory(folder.resolve(version)).resolve("key"), version + "\n");
        }
        Path data = Files.createSymbolicLink(folder.resolve("..data"), folder.resolve("before"));
        Path key = Files.createSymbolicLink(folder.resolve("key"), data.resolve("key"));
        serve("openai", "keys: [{name: mounted, secret: '${file:" + key + "}'}]");
        assertThat(client.key("before").chat("m").status()).isEqualTo(200);

        Path next = Files.createSymbolicLink(folder.resolve("..next"), folder.resolve("after"));
        Files.move(next, data, StandardCopyOption.ATOMIC_MOVE);

        await().until(() -> client.key("after").chat("m").status() == 200);
        assertThat(client.key("before").chat("m").status()).isEqualTo(401);
    }

    @Test
    void aFileThatIsPutBackAfterAReloadByRouteIsNoticed() throws IOException {
        Files.writeString(drover.file(), serving("first"));
        await().until(() -> client.chat("first").status() == 200);
        serve("openai");

        Files.writeString(drover.file(), serving("first"));

        await().until(() -> client.chat("first").status() == 200);
    }

    @Test
    void aCallInFlightKeepsItsFallbacksAndPrices() {
        Gate gate = new Gate();
        provider("a").next(Script.status(500).waitFor(gate));
        configure("""
                providers:
                  - {name: a, type: openai, base-url: <a>, api-keys: [k]}
                  - {name: b, type: openai, base-url: <b>, api-keys: [k]}
                models:
                  - {name: old, deployments: [{provider: a}], fallbacks: [spare]}
                  - {name: spare, deployments: [{provider: b}], price: {input: 100, output: 0}}
                """);
        OpenStream call = client.open("/v1/chat/completions", Sample.CHAT.request("old", false));
        provider("a").request(0);

        serve("openai");
        assertThat(client.chat("old").status()).isEqualTo(404);
        gate.open();

        assertThat(call.readAll()).isEqualTo(Sample.CHAT.reply());
        assertThat(call.header("x-drover-cost-usd")).isEqualTo("0.001");
    }

    @Test
    void aKeyThatIsRemovedStopsWorking() {
        serve("openai", "keys: [{name: other, secret: other}]");

        assertThat(client.chat("m").status()).isEqualTo(401);
    }

    private String serving(String model) {
        return RunningDrover.configFile(withUrls("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                models: [{name: %s, deployments: [{provider: p}]}]
                """.formatted(model)));
    }
}
