package io.drover.store;

import io.drover.config.LiveConfig;
import io.drover.config.StoredEntries;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/** Puts the stored teams and models in force at start-up, and follows the changes of other replicas. */
@Component(StoredEntryLoader.NAME)
public final class StoredEntryLoader implements SchedulingConfigurer {
    public static final String NAME = "storedEntryLoader";

    private final StoredEntryRepository repository;
    private final LiveConfig config;
    private final Database database;

    StoredEntryLoader(StoredEntryRepository repository, LiveConfig config, Database database) {
        this.repository = repository;
        this.config = config;
        this.database = database;
        config.start(repository.load(StoredEntries.NONE));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        SharedDatabaseTask.schedule(
                tasks,
                database,
                this::refresh,
                "Changes to teams and models cannot be applied, so the known ones stay as they are");
    }

    private void refresh() {
        StoredEntries known = config.current().stored();
        if (repository.revision() > known.revision()) {
            config.apply(repository.load(known));
        }
    }
}
