package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.DroverApplication;
import io.drover.capture.CaptureRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.http.client.ReactorResourceFactory;
import tools.jackson.databind.JsonNode;

/**
 * Runs Drover in this JVM, on free ports, with its own configuration file and none of the machine's environment
 * variables.
 */
public final class RunningDrover implements AutoCloseable {
    public static final String ADMIN_KEY = "test-admin-secret";
    public static final String CLIENT_KEY = "test-client-secret";

    /** The smallest valid settings. They have no model, and their provider is never called. */
    static final String IDLE_SETTINGS =
            "providers: [{name: idle, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]";

    private static final ReentrantLock LOGGING_SETUP_LOCK = new ReentrantLock();
    private static @Nullable RunningDrover shared;

    private final Path file;
    private final ConfigurableApplicationContext context;

    private RunningDrover(Path file, Clock clock, String... flags) {
        this.file = file;
        List<String> arguments = new ArrayList<>(List.of(flags));
        if (!arguments.contains("--demo")) {
            arguments.add("--config=" + file);
        }
        arguments.addAll(List.of(
                "--drover.data-dir=" + file.resolveSibling("data"), "--server.port=0", "--management.server.port=0"));
        // Logback is set up before the initializers run, and breaks if two starts do that at once.
        LOGGING_SETUP_LOCK.lock();
        try {
            context = new SpringApplicationBuilder(DroverApplication.class)
                    .environment(environment(Map.of()))
                    .initializers((GenericApplicationContext beans) -> {
                        LOGGING_SETUP_LOCK.unlock();
                        prepare(beans, clock);
                    })
                    .run(arguments.toArray(String[]::new));
        } finally {
            if (LOGGING_SETUP_LOCK.isHeldByCurrentThread()) {
                LOGGING_SETUP_LOCK.unlock();
            }
        }
    }

    /** Returns the instance that tests share and reconfigure, because each start takes seconds. */
    public static synchronized RunningDrover shared() {
        if (shared == null) {
            try {
                Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "shared-drover");
                shared = start(folder, configFile(IDLE_SETTINGS));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** Starts a separate instance from a whole configuration file, for settings that a reload cannot change. */
    public static RunningDrover start(Path folder, String wholeFile, String... flags) {
        return start(folder, NoonClock.CLOCK, wholeFile, flags);
    }

    public static RunningDrover start(Path folder, Clock clock, String wholeFile, String... flags) {
        Path file = folder.resolve("drover.yaml");
        write(file, wholeFile);
        return new RunningDrover(file, clock, flags);
    }

    /**
     * Returns a file with {@code settings} under {@code drover:}. It adds the admin key, and also the client key unless
     * the settings have {@code keys}.
     */
    public static String configFile(String settings) {
        boolean hasKeys = settings.lines().anyMatch(line -> line.startsWith("keys:"));
        String keys = hasKeys ? "" : "keys: [{name: tester, secret: " + CLIENT_KEY + "}]\n";
        return "drover:\n" + (settings + "\nadmin-key: " + ADMIN_KEY + "\n" + keys).indent(2);
    }

    /** Returns an environment that has these variables and no others. */
    public static StandardEnvironment environment(Map<String, Object> variables) {
        return new StandardEnvironment() {
            @Override
            public Map<String, Object> getSystemEnvironment() {
                return variables;
            }
        };
    }

    /** Writes the settings as a {@link #configFile}, and asks Drover to reload it. */
    public ClientResponse reload(String settings) {
        write(file, configFile(settings));
        return admin().post("/admin/reload", "");
    }

    public void configure(String settings) {
        ClientResponse response = reload(settings);
        assertThat(response.status()).as(response.body()).isEqualTo(200);
    }

    public Path file() {
        return file;
    }

    public Path dataDir() {
        return file.resolveSibling("data");
    }

    /** Issues a key with these JSON members, which are written with single quotes. */
    public IssuedKey issueKey(String fields) {
        ClientResponse response = admin().send("POST", "/admin/keys", "{" + fields + "}");
        assertThat(response.status()).as(response.body()).isEqualTo(201);
        return new IssuedKey(
                response.json().path("id").asString(),
                response.json().path("secret").asString(),
                this);
    }

    /** Waits until the ledger has the call with this {@code x-drover-call-id}. */
    public JsonNode awaitRecord(@Nullable String callId) {
        return await(callId + " in the ledger")
                .until(() -> admin().get("/admin/calls/" + callId), response -> response.status() == 200)
                .json();
    }

    public JsonNode awaitRecord(ClientResponse response) {
        return awaitRecord(response.header("x-drover-call-id"));
    }

    /** Waits until a captured call's content, or the reason for its absence, is stored. This is not an audited reading. */
    public void awaitCapture(String callId) {
        await("the capture of " + callId)
                .until(() -> bean(CaptureRepository.class).find(callId).isPresent());
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public TestClient anonymous() {
        return new TestClient("http://127.0.0.1:" + port());
    }

    public TestClient client() {
        return anonymous().key(CLIENT_KEY);
    }

    public TestClient admin() {
        return anonymous().key(ADMIN_KEY);
    }

    public TestClient management() {
        return new TestClient("http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port"));
    }

    public MetricsScrape scrape() {
        return new MetricsScrape(management().get("/actuator/prometheus").body());
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    /**
     * Gives a Drover its clock and its own Reactor resources. Every Drover in the tests' JVM needs this, because closing one that
     * uses the global resources stops the event loops of all the others.
     */
    public static void prepare(GenericApplicationContext beans, Clock clock) {
        beans.registerBean("testClock", Clock.class, () -> clock, bean -> bean.setPrimary(true));
        beans.registerBean(ReactorResourceFactory.class, RunningDrover::ownEventLoops);
    }

    private static ReactorResourceFactory ownEventLoops() {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setShutdownQuietPeriod(Duration.ZERO);
        return resources;
    }

    private static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
