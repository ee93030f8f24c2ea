package io.drover.access;

import io.drover.store.Database;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Learns of the keys that other replicas have issued, changed or revoked. */
@Component
final class KeyFollower {
    private static final Logger log = LoggerFactory.getLogger(KeyFollower.class);

    private final KeyRing ring;
    private final Database database;
    private boolean failing;

    KeyFollower(KeyRing ring, Database database) {
        this.ring = ring;
        this.database = database;
    }

    @Scheduled(fixedDelay = 500)
    void follow() {
        try {
            if (database.isShared()) {
                ring.refresh();
            }
            failing = false;
        } catch (DataAccessException e) {
            if (!failing) {
                log.warn(
                        "Changes to keys cannot be read, so the known keys go on working as they are: {}",
                        Database.reasonOf(e));
            }
            failing = true;
        }
    }
}
