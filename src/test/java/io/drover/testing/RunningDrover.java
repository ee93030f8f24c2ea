package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.DroverApplication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.http.client.ReactorResourceFactory;

/** Drover in this JVM, on free ports, with a file of its own and none of the machine's environment variables. */
public final class RunningDrover implements AutoCloseable {
    public static final String ADMIN_KEY = "test-admin-secret";
    public static final String CLIENT_KEY = "test-client-secret";

    /** The least that is valid. It has no model and is never called. */
    static final String IDLE = "providers: [{name: idle, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]";

    private static @Nullable RunningDrover shared;

    private final Path file;
    private final ConfigurableApplicationContext context;

    private RunningDrover(Path file, String... flags) {
        this.file = file;
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of(
                "--config=" + file,
                "--drover.data-dir=" + file.resolveSibling("data"),
                "--server.port=0",
                "--management.server.port=0"));
        context = new SpringApplicationBuilder(DroverApplication.class)
                .environment(environment(Map.of()))
                .initializers((GenericApplicationContext beans) ->
                        beans.registerBean(ReactorResourceFactory.class, RunningDrover::ownEventLoops))
                .run(arguments.toArray(String[]::new));
    }

    /** A start takes seconds, so tests share this one and change its configuration. */
    public static synchronized RunningDrover shared() {
        if (shared == null) {
            try {
                Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "shared-drover");
                shared = start(folder, fileOf(IDLE));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** A Drover of the test's own, from a whole file, for what a reload cannot change. */
    public static RunningDrover start(Path folder, String wholeFile, String... flags) {
        Path file = folder.resolve("drover.yaml");
        write(file, wholeFile);
        return new RunningDrover(file, flags);
    }

    /** {@code settings} under {@code drover:}, with the admin key, and the client key unless they have {@code keys}. */
    public static String fileOf(String settings) {
        boolean hasKeys = settings.lines().anyMatch(line -> line.startsWith("keys:"));
        String keys = hasKeys ? "" : "keys: [{name: tester, secret: " + CLIENT_KEY + "}]\n";
        return "drover:\n" + (settings + "\nadmin-key: " + ADMIN_KEY + "\n" + keys).indent(2);
    }

    /** An environment with these variables and no others. */
    public static StandardEnvironment environment(Map<String, Object> variables) {
        return new StandardEnvironment() {
            @Override
            public Map<String, Object> getSystemEnvironment() {
                return variables;
            }
        };
    }

    /** Writes {@link #fileOf} the settings, and asks for a reload. */
    public Answer reload(String settings) {
        write(file, fileOf(settings));
        return admin().post("/admin/reload", "");
    }

    public void configure(String settings) {
        Answer answer = reload(settings);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    }

    public Path file() {
        return file;
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public Client anonymous() {
        return new Client("http://127.0.0.1:" + port());
    }

    public Client client() {
        return anonymous().key(CLIENT_KEY);
    }

    public Client admin() {
        return anonymous().key(ADMIN_KEY);
    }

    public Client management() {
        return new Client("http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port"));
    }

    public Scrape scrape() {
        return new Scrape(management().get("/actuator/prometheus").body());
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    /** Or else closing one Drover would stop the event loops of all. */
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
