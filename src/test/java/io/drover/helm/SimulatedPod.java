package io.drover.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.drover.DroverApplication;
import io.drover.testing.TestClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import tools.jackson.databind.JsonNode;

/**
 * Runs Drover in a separate process, with the variables and files that a kubelet would give the chart's container. A
 * folder stands in for the root of the container's file system, and free ports stand in for the container's ports.
 */
final class SimulatedPod implements AutoCloseable {
    private final Path root;
    private final Map<String, String> variables;
    private final Map<String, Integer> ports = new HashMap<>();
    private final Process process;

    /** @param secret the entries of {@code existingSecret} */
    SimulatedPod(HelmRelease release, Map<String, String> secret, Path root) throws IOException {
        this.root = root;
        JsonNode container = release.container();
        variables = variablesOf(release, container);
        variables.replaceAll((name, value) -> value.startsWith("/") ? root + value : value);
        for (JsonNode port : container.path("ports")) {
            int free = freePort();
            ports.put(port.path("name").asString(), free);
            variables.replaceAll(
                    (name, value) -> value.equals(port.path("containerPort").asString()) ? "" + free : value);
        }
        mountConfig(release);
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DroverApplication.class.getName())
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("log").toFile());
        command.environment().clear();
        if (container.has("envFrom")) {
            command.environment().putAll(secret);
        }
        command.environment().putAll(variables);
        process = command.start();
    }

    static Map<String, String> variablesOf(HelmRelease release, JsonNode container) {
        Map<String, String> variables = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            JsonNode reference = variable.at("/valueFrom/secretKeyRef");
            variables.put(
                    variable.path("name").asString(),
                    reference.isMissingNode() ? variable.path("value").asString() : secretAt(release, reference));
        }
        return variables;
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /**
     * Mounts the ConfigMap as a kubelet does: each file is a link through {@code ..data}, and an update replaces that
     * link.
     */
    void mountConfig(HelmRelease release) throws IOException {
        Path mount = Files.createDirectories(mountOf(release, "config"));
        Path version = Files.createTempDirectory(mount, "..version");
        for (var file : release.get("ConfigMap").path("data").properties()) {
            Files.writeString(version.resolve(file.getKey()), file.getValue().asString());
            if (!Files.isSymbolicLink(mount.resolve(file.getKey()))) {
                Files.createSymbolicLink(mount.resolve(file.getKey()), Path.of("..data", file.getKey()));
            }
        }
        Path next = Files.createSymbolicLink(mount.resolve("..next"), version.getFileName());
        Files.move(next, mount.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
    }

    Path mountOf(HelmRelease release, String volume) {
        return release.container()
                .path("volumeMounts")
                .valueStream()
                .filter(mount -> mount.path("name").asString().equals(volume))
                .map(mount -> Path.of(root + mount.path("mountPath").asString()))
                .findFirst()
                .orElseThrow();
    }

    void awaitProbe(JsonNode probe) {
        await().atMost(Duration.ofSeconds(100))
                .pollInterval(Duration.ofMillis(200))
                .ignoreException(CompletionException.class)
                .until(() -> {
                    if (!process.isAlive()) {
                        throw new AssertionError("Drover stopped: " + Files.readString(root.resolve("log")));
                    }
                    TestClient port = clientFor(probe.at("/httpGet/port").asString());
                    return port.get(probe.at("/httpGet/path").asString()).status() == 200;
                });
    }

    int port(String name) {
        return ports.get(name);
    }

    TestClient clientFor(String portName) {
        return new TestClient("http://127.0.0.1:" + port(portName));
    }

    TestClient admin() {
        return clientFor("http").key(variables.get("DROVER_ADMIN_KEY"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String secretAt(HelmRelease release, JsonNode reference) {
        JsonNode data = release.get("Secret", reference.path("name").asString()).path("data");
        return new String(
                Base64.getDecoder()
                        .decode(data.path(reference.path("key").asString()).asString()),
                UTF_8);
    }
}
