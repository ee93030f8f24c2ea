package io.drover.access;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/** Makes the keys that are missing, so that there is never an open door or a default password. */
@Component
class InitialKeyGenerator implements ApplicationRunner {
    private static final Logger log = LoggerFactory.getLogger(InitialKeyGenerator.class);

    private final KeyRegistry keyRegistry;
    private final KeyStore store;

    InitialKeyGenerator(KeyRegistry keyRegistry, KeyStore store) {
        this.keyRegistry = keyRegistry;
        this.store = store;
    }

    /** Runs only once the ports are bound, so a start that fails cannot store keys that nobody saw. */
    @Override
    public void run(ApplicationArguments arguments) {
        if (keyRegistry.isAdminConfigured()) {
            if (keyRegistry.hasStoredAdmin() && keyRegistry.change(store::revokeAdmin)) {
                log.info("The configuration has an admin-key, so the one that Drover had made is revoked");
            }
        } else if (!keyRegistry.hasStoredAdmin()) {
            String notice = keyRegistry.change(this::issueMissingKeys);
            // Not through the logger, whose output is often shipped elsewhere.
            System.out.print(notice);
        }
    }

    private String issueMissingKeys(long revision) {
        // Another replica may have had its turn first.
        keyRegistry.refresh();
        if (keyRegistry.hasStoredAdmin()) {
            return "";
        }
        boolean noKeyYet = keyRegistry.configuredKeys().isEmpty()
                && store.clientsAfter("", 1).isEmpty();
        return "\nDrover made these keys. It keeps only their hashes, so copy them now.\n"
                + "  Admin key:  " + issue("admin", true, revision) + "\n"
                + (noKeyYet ? "  Client key: " + issue("first", false, revision) + "\n" : "") + "\n";
    }

    private String issue(String name, boolean admin, long revision) {
        String secret = KeySecretGenerator.next();
        store.insert(KeyPolicy.unrestricted(name), admin, secret, revision);
        return secret;
    }
}
