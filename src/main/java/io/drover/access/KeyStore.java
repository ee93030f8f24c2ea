package io.drover.access;

import io.drover.conversation.Digests;
import io.drover.conversation.Ids;
import io.drover.conversation.RateLimits;
import io.drover.store.Database;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Issued keys in the database, which holds the SHA-256 of each secret and never the secret. All of it blocks. */
@Component
final class KeyStore {
    private final Database database;
    private final Clock clock;

    KeyStore(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    Map<String, ClientKey> byHash() {
        Map<String, ClientKey> keys = new HashMap<>();
        database.jdbc().sql("SELECT * FROM client_keys").query(row -> {
            ClientKey key = row.getString("role").equals("admin")
                    ? ClientKey.ADMIN
                    : new ClientKey(row.getString("id"), row.getString("name"), false, null, RateLimits.NONE);
            keys.put(row.getString("secret_hash"), key);
        });
        return keys;
    }

    /** Returns the secret. */
    String issue(String name, boolean admin) {
        String secret = Secrets.next();
        database.jdbc()
                .sql("INSERT INTO client_keys (id, name, role, secret_hash, created_at) VALUES (?, ?, ?, ?, ?)")
                .params(Ids.next("key_"), name, admin ? "admin" : "client", Digests.sha256Hex(secret), clock.millis())
                .update();
        return secret;
    }
}
