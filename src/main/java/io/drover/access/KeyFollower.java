package io.drover.access;

import io.drover.store.Database;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Learns of changes to keys that other replicas made, or that a request stored and then failed to put in force. */
@Component
final class KeyFollower {
    private static final Logger log = LoggerFactory.getLogger(KeyFollower.class);

    private final KeyRing ring;

    private boolean failing;

    KeyFollower(KeyRing ring) {
        this.ring = ring;
    }

    @Scheduled(fixedDelay = 500)
    void follow() {
        try {
            ring.refresh();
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
