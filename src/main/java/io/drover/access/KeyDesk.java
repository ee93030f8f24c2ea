package io.drover.access;

import io.drover.conversation.Failure;
import io.drover.ledger.AuditTrail;
import java.util.List;
import java.util.function.LongFunction;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Issues, changes and revokes keys. Each change is audited in its own transaction, and in force on return. Blocks. */
@Component
public final class KeyDesk {
    public record Issued(StoredKey stored, String secret) {}

    private final KeyStore store;
    private final KeyRing ring;
    private final AuditTrail audit;

    KeyDesk(KeyStore store, KeyRing ring, AuditTrail audit) {
        this.store = store;
        this.ring = ring;
        this.audit = audit;
    }

    public List<StoredKey> all() {
        return store.clients();
    }

    public StoredKey find(String id) {
        if (ring.configuredKeys().stream().anyMatch(key -> key.id().equals(id))) {
            throw Failure.BAD_REQUEST.because("This key is set in the configuration file. Change or remove it there.");
        }
        return store.client(id)
                .orElseThrow(
                        () -> Failure.NOT_FOUND.because("There is no key with that id. GET /admin/keys lists them."));
    }

    public Issued issue(KeyTerms terms, String address) {
        String secret = Secrets.next();
        return new Issued(
                applied(revision -> {
                    String id = store.insert(allowed(terms), false, secret, revision);
                    audit.record(address, "key.issue", id, TermsJson.write(terms));
                    return id;
                }),
                secret);
    }

    public StoredKey change(String id, ObjectNode changes, String address) {
        return applied(revision -> {
            StoredKey stored = find(id);
            if (stored.revokedAt() != null) {
                throw Failure.BAD_REQUEST.because("This key is revoked, and cannot be changed. Issue a new one.");
            }
            store.update(id, allowed(TermsJson.changed(stored.key().terms(), changes)), revision);
            audit.record(address, "key.change", id, changes);
            return id;
        });
    }

    public StoredKey revoke(String id, String address) {
        return applied(revision -> {
            String name = find(id).key().name();
            if (store.revoke(id, revision)) {
                audit.record(
                        address,
                        "key.revoke",
                        id,
                        JsonNodeFactory.instance.objectNode().put("name", name));
            }
            return id;
        });
    }

    private StoredKey applied(LongFunction<String> change) {
        return ring.change(revision -> find(change.apply(revision)));
    }

    private static KeyTerms allowed(KeyTerms terms) {
        if (terms.name().equalsIgnoreCase(ClientKey.ADMIN)) {
            throw Failure.BAD_REQUEST.because("name cannot be admin, which the admin key's own calls are billed to.");
        }
        return terms;
    }
}
