package io.drover.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/**
 * A real Redis or PostgreSQL on a free port. It runs in a container if Docker is available, and otherwise as a local
 * process.
 */
interface StoreServer extends AutoCloseable {
    int port();

    /** Kills the server without letting it clean up. */
    void kill();

    /** Starts the server again on the same port, with the data that it had written to disk. */
    void restart();

    @Override
    void close();

    static StoreServer redis(String... flags) {
        if (Docker.AVAILABLE) {
            return new ContainerServer(
                    new GenericContainer<>("redis:8")
                            .withCommand(Stream.concat(Stream.of("redis-server", "--save", ""), Stream.of(flags))
                                    .toArray(String[]::new)),
                    6379,
                    "Ready to accept connections",
                    1);
        }
        return LocalServer.redis(List.of(flags));
    }

    static StoreServer postgres() {
        if (Docker.AVAILABLE) {
            return new ContainerServer(
                    new GenericContainer<>("postgres:17")
                            .withEnv(Map.of("POSTGRES_USER", "drover", "POSTGRES_HOST_AUTH_METHOD", "trust")),
                    5432,
                    "ready to accept connections",
                    2);
        }
        return LocalServer.postgres();
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips the test because a program is missing. If {@code CI} is true, the test fails instead. */
    static Path skipForMissing(String what) {
        String line = "SKIPPED: these tests need Docker or " + what;
        assertThat(System.getenv("CI")).as(line).isNotEqualTo("true");
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println("*** " + line + " ***");
        return Assumptions.abort(line);
    }

    final class Docker {
        static final boolean AVAILABLE = DockerClientFactory.instance().isDockerAvailable();

        private Docker() {}
    }
}
