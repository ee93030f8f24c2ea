package io.drover.access;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/** Makes the keys that are missing, so that there is never an open door or a default password. */
@Component
class FirstStart implements ApplicationRunner {
    private static final Logger log = LoggerFactory.getLogger(FirstStart.class);

    private final KeyRing ring;
    private final KeyStore store;

    FirstStart(KeyRing ring, KeyStore store) {
        this.ring = ring;
        this.store = store;
    }

    /** Runs only once the ports are bound, so a start that fails cannot store keys that nobody saw. */
    @Override
    public void run(ApplicationArguments arguments) {
        if (ring.adminIsConfigured()) {
            if (ring.hasStoredAdmin() && ring.change(store::revokeAdmin)) {
                log.info("The configuration has an admin-key, so the one that Drover had made is revoked");
            }
        } else if (!ring.hasStoredAdmin()) {
            String notice = ring.change(this::issue);
            // Not through the logger, whose output is often shipped elsewhere.
            System.out.print(notice);
        }
    }

    private String issue(long revision) {
        // Another replica may have had its turn first.
        ring.refresh();
        if (ring.hasStoredAdmin()) {
            return "";
        }
        boolean noKeyYet =
                ring.configuredKeys().isEmpty() && store.clientsAfter("", 1).isEmpty();
        return "\nDrover made these keys. It keeps only their hashes, so copy them now.\n"
                + "  Admin key:  " + issue("admin", true, revision) + "\n"
                + (noKeyYet ? "  Client key: " + issue("first", false, revision) + "\n" : "") + "\n";
    }

    private String issue(String name, boolean admin, long revision) {
        String secret = Secrets.next();
        store.insert(KeyTerms.unbounded(name), admin, secret, revision);
        return secret;
    }
}
