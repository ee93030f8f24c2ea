package io.drover.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Reloads when the file's content changes. It polls, because Kubernetes swaps a symlink above the file, and network
 * and bind mounts send no events.
 */
@Component
class ConfigWatcher {

    private static final Logger log = LoggerFactory.getLogger(ConfigWatcher.class);

    private final LiveConfig config;
    private final Optional<Path> path;
    private byte[] lastSeen;
    private boolean refused;

    ConfigWatcher(LiveConfig config) {
        this.config = config;
        this.path = config.current().file().path();
        this.lastSeen = config.current().file().content();
    }

    @Scheduled(fixedDelay = 500)
    void poll() {
        byte[] inForce = config.current().file().content();
        byte[] seen = path.flatMap(ConfigWatcher::contentOf).orElse(inForce);
        // A file that is still being written may be valid, and lack half of its keys.
        if (!Arrays.equals(seen, lastSeen)) {
            lastSeen = seen;
            refused = false;
            return;
        }
        if (refused || Arrays.equals(seen, inForce)) {
            return;
        }
        try {
            config.reload();
        } catch (ConfigException e) {
            refused = true;
            log.error("The changed configuration was refused, and the old one stays. {}", e.getMessage());
        }
    }

    /** An editor or a symlink swap may leave no file for a moment. */
    private static Optional<byte[]> contentOf(Path path) {
        try {
            return Optional.of(Files.readAllBytes(path));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
