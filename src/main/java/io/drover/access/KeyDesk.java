package io.drover.access;

import io.drover.conversation.Failure;
import io.drover.ledger.AuditTrail;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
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
    private final PendingRevocations pending;

    KeyDesk(KeyStore store, KeyRing ring, AuditTrail audit, PendingRevocations pending) {
        this.pending = pending;
        this.store = store;
        this.ring = ring;
        this.audit = audit;
    }

    /** Oldest first, from the key after the id {@code after} on. */
    public List<StoredKey> after(String after, int limit) {
        return store.clientsAfter(after, limit).stream().map(this::asEnforced).toList();
    }

    /** Newest first, from the key before the id {@code before} on, or else from the newest. */
    public List<StoredKey> before(@Nullable String before, int limit) {
        return store.clientsBefore(before, limit).stream().map(this::asEnforced).toList();
    }

    /** Whether this replica enforces a revocation of the key that the database does not have yet. Never blocks. */
    public boolean isRevocationPending(String id) {
        return pending.of(id) != null;
    }

    public StoredKey find(String id) {
        if (ring.configuredKeys().stream().anyMatch(key -> key.id().equals(id))) {
            throw Failure.BAD_REQUEST.because("This key is set in the configuration file. Change or remove it there.");
        }
        return store.client(id)
                .map(this::asEnforced)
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
            String terms =
                    store.termsOfClient(id).orElseThrow(() -> Failure.BAD_REQUEST.because(KeyStore.UNKNOWN_ROLE));
            store.update(id, StoredTerms.writeOver(terms, allowed(StoredTerms.changed(terms, changes))), revision);
            audit.record(address, "key.change", id, changes);
            return id;
        });
    }

    StoredKey revoke(PendingRevocations.Revocation revocation) {
        String id = revocation.keyId();
        return applied(revision -> {
            String name = find(id).key().name();
            if (store.revoke(id, revocation.time(), revision)) {
                audit.record(
                        revocation.address(),
                        "key.revoke",
                        id,
                        JsonNodeFactory.instance.objectNode().put("name", name));
            }
            return id;
        });
    }

    private StoredKey asEnforced(StoredKey stored) {
        PendingRevocations.Revocation revocation = pending.of(stored.key().id());
        return revocation == null || stored.revokedAt() != null ? stored : stored.revoked(revocation.time());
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
