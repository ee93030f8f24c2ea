package io.drover.catalog;

import io.drover.testing.RunningDrover;
import java.util.Map;

/** Reads a configuration with nothing running, so that no address in it is ever called. */
public final class Snapshots {
    private static final Catalog CATALOG = Catalog.builtIn();

    private Snapshots() {}

    public static Snapshot of(String yaml) {
        return of(yaml, Map.of());
    }

    public static Snapshot of(String yaml, Map<String, Object> variables) {
        return Snapshot.of(ConfigFile.of("my.yaml", yaml), RunningDrover.environment(variables), CATALOG);
    }
}
