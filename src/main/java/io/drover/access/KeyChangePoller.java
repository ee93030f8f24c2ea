package io.drover.access;

import io.drover.access.user.UserDirectory;
import io.drover.store.Database;
import io.drover.store.SharedDatabaseTask;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;

/** Follows the changes that other replicas make to users and keys. */
@Component
final class KeyChangePoller implements SchedulingConfigurer {
    private final IssuedKeyIndex issuedKeys;
    private final UserDirectory users;
    private final Database database;

    KeyChangePoller(IssuedKeyIndex issuedKeys, UserDirectory users, Database database) {
        this.users = users;
        this.issuedKeys = issuedKeys;
        this.database = database;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        SharedDatabaseTask.schedule(
                tasks,
                database,
                this::refresh,
                "Changes to keys and users cannot be read, so the known keys go on working as they are");
    }

    private void refresh() {
        // Users come first, so that a new key is under its owner's terms from the start.
        users.refresh();
        issuedKeys.refresh();
    }
}
