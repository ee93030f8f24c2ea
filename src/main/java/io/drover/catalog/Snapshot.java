package io.drover.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** One reading of the configuration. A call keeps the snapshot that it began with. */
public record Snapshot(
        ConfigFile file,
        Settings settings,
        List<Provider> providers,
        List<Model> models,
        ModelNames names,
        Resilience resilience,
        AccessRules access,
        TaskLists tasks,
        @Nullable Alerting alerting,
        List<String> warnings) {

    /** @throws ConfigException at the first fault */
    public static Snapshot of(ConfigFile file, ConfigurableEnvironment environment, Catalog catalog) {
        return new SnapshotBuilder(file, environment, catalog).build();
    }

    public List<Model> fallbacksOf(Model model) {
        return model.fallbacks().stream()
                .map(name -> names.find(name).orElseThrow().model())
                .toList();
    }
}
