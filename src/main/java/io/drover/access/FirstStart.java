package io.drover.access;

import io.drover.store.Database;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/** Makes the keys that are missing, so that there is never an open door or a default password. */
@Component
class FirstStart implements ApplicationRunner {
    private final KeyRing ring;
    private final KeyStore store;
    private final Database database;

    FirstStart(KeyRing ring, KeyStore store, Database database) {
        this.ring = ring;
        this.store = store;
        this.database = database;
    }

    /** Runs only once the ports are bound, so a start that fails cannot store keys that nobody saw. */
    @Override
    public void run(ApplicationArguments arguments) {
        if (ring.hasAdmin()) {
            return;
        }
        StringBuilder notice =
                new StringBuilder("\nDrover made these keys. It keeps only their hashes, so copy them now.\n");
        database.inTransaction(() -> {
            notice.append("  Admin key:  ").append(store.issue("admin", true)).append('\n');
            if (ring.isEmpty()) {
                notice.append("  Client key: ")
                        .append(store.issue("first", false))
                        .append('\n');
            }
        });
        ring.refresh();
        // Not through the logger, whose output is often shipped elsewhere.
        System.out.println(notice);
    }
}
