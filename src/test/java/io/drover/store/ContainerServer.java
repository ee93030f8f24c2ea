package io.drover.store;

import java.util.List;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A store that runs in a Docker container. */
final class ContainerServer implements StoreServer {
    private final GenericContainer<?> container;
    private final int port = StoreServer.freePort();

    /** Binds a fixed host port, because Docker would otherwise choose a new one at each restart. */
    ContainerServer(GenericContainer<?> container, int inner, String readyLine, int times) {
        this.container = container;
        container.setPortBindings(List.of("127.0.0.1:" + port + ":" + inner));
        container.waitingFor(Wait.forLogMessage(".*" + readyLine + ".*", times)).start();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void kill() {
        container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public void restart() {
        container
                .getDockerClient()
                .restartContainerCmd(container.getContainerId())
                .exec();
    }

    @Override
    public void close() {
        container.stop();
    }
}
