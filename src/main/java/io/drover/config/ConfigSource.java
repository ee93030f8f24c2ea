package io.drover.config;

import java.nio.file.Path;
import java.util.Optional;

/** Supplies the configuration file, at start-up and at each reload. */
@FunctionalInterface
public interface ConfigSource {
    ConfigFile read();

    static ConfigSource of(Optional<Path> file) {
        return () -> file.map(ConfigFile::read).orElseGet(ConfigFile::none);
    }
}
