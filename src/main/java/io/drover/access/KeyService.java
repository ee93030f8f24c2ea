package io.drover.access;

import static java.util.Objects.requireNonNull;

import io.drover.common.Digests;
import io.drover.common.FailureKind;
import io.drover.config.KeyRules;
import io.drover.config.LiveConfig;
import io.drover.ledger.AuditTrail;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * Issues, changes, rotates and revokes keys. Each change is audited in the transaction that stores it, and
 * is in force when the method returns. The methods block unless they say otherwise.
 */
@Component
public final class KeyService {
    /** @param secret null if the secret was brought in */
    public record Issued(StoredKey stored, @Nullable String secret) {}

    private final IssuedKeyRepository store;
    private final KeySecretRepository secrets;
    private final ConfiguredKeyIndex configured;
    private final IssuedKeyIndex issued;
    private final AuditTrail audit;
    private final PendingRevocations pending;
    private final SelfServiceRules selfService;
    private final LiveConfig config;

    KeyService(
            IssuedKeyRepository store,
            KeySecretRepository secrets,
            ConfiguredKeyIndex configured,
            IssuedKeyIndex issued,
            AuditTrail audit,
            PendingRevocations pending,
            SelfServiceRules selfService,
            LiveConfig config) {
        this.config = config;
        this.selfService = selfService;
        this.pending = pending;
        this.store = store;
        this.secrets = secrets;
        this.configured = configured;
        this.issued = issued;
        this.audit = audit;
    }

    /**
     * Returns whether this replica enforces a revocation of the key that the database does not have
     * yet. This method does not block.
     */
    public boolean isRevocationPending(String id) {
        return pending.find(id) != null;
    }

    /** Finds an issued key. One that the principal may not see is refused like one that does not exist. */
    public StoredKey find(String id, Principal principal) {
        return find(id, principal::sees);
    }

    StoredKey find(String id) {
        return find(id, key -> true);
    }

    private StoredKey find(String id, Predicate<ClientKey> visible) {
        if (configured.clients().stream().anyMatch(key -> key.id().equals(id) && visible.test(key))) {
            throw FailureKind.BAD_REQUEST.because(
                    "This key is set in the configuration file. Change or remove it there.");
        }
        return store.findClient(id)
                .filter(stored -> visible.test(stored.key()))
                .map(pending::applyTo)
                .orElseThrow(() ->
                        FailureKind.NOT_FOUND.because("There is no key with that id. GET /admin/keys lists them."));
    }

    public Issued issue(NewKey key, Principal principal) {
        String secret = key.secretHash() == null ? KeySecretGenerator.next() : null;
        String hash = secret == null ? requireNonNull(key.secretHash()) : Digests.sha256Hex(secret);
        return new Issued(
                applyChange(revision -> {
                    KeyPolicy policy = selfService.admit(principal, key);
                    requireKnownGuardrails(policy);
                    requireKnownServers(policy);
                    if (configured.findByHash(hash) != null || secrets.isTaken(hash)) {
                        throw JsonFields.invalid("The secret", KeyRules.TAKEN_SECRET_MESSAGE);
                    }
                    String id = store.insert(requireAllowedName(policy), false, hash, revision);
                    audit.record(
                            principal.actor(),
                            "key.issue",
                            id,
                            null,
                            secret == null
                                    ? KeyPolicyJson.write(policy).put("brought_in", true)
                                    : KeyPolicyJson.write(policy));
                    return id;
                }),
                secret);
    }

    public StoredKey change(String id, ObjectNode changes, Principal principal) {
        return applyChange(revision -> {
            StoredKey stored = findUnrevoked(id, principal);
            StoredKeyPolicy policy = store.findPolicy(id)
                    .orElseThrow(() -> FailureKind.BAD_REQUEST.because(IssuedKeyRepository.UNKNOWN_ROLE));
            KeyPolicy changed = requireAllowedName(policy.withChanges(changes));
            selfService.checkChange(principal, stored.key().policy(), changed);
            // A server or a guardrail that has since been removed must not hold up a change to another field.
            if (changes.has("mcp")) {
                requireKnownServers(changed);
            }
            if (changes.has("guardrails")) {
                requireKnownGuardrails(changed);
            }
            store.update(id, policy.replacedBy(changed), revision);
            audit.record(
                    principal.actor(),
                    "key.change",
                    id,
                    KeyPolicyJson.write(stored.key().policy()),
                    KeyPolicyJson.write(changed));
            return id;
        });
    }

    /** Gives a key a new secret. Everything else about the key belongs to its id, and so stays. */
    public Issued rotate(String id, KeyRotation rotation, Principal principal) {
        String secret = KeySecretGenerator.next();
        return new Issued(
                applyChange(revision -> {
                    StoredKey stored = findUnrevoked(id, principal);
                    if (stored.readError() != null) {
                        throw FailureKind.BAD_REQUEST.because(
                                "This key cannot be rotated, because it cannot be read: " + stored.readError());
                    }
                    selfService.checkRotation(principal, stored.key().policy());
                    secrets.replace(stored.key(), Digests.sha256Hex(secret), rotation.grace(), revision);
                    audit.record(
                            principal.actor(),
                            "key.rotate",
                            id,
                            null,
                            KeyPolicyJson.MAPPER
                                    .createObjectNode()
                                    .put("name", stored.key().name())
                                    .put("grace_seconds", rotation.grace().toSeconds()));
                    return id;
                }),
                secret);
    }

    StoredKey revoke(PendingRevocations.Revocation revocation) {
        String id = revocation.keyId();
        return applyChange(revision -> {
            KeyPolicy policy = find(id).key().policy();
            if (store.revoke(id, revocation.time(), revision)) {
                audit.record(revocation.actor(), "key.revoke", id, KeyPolicyJson.write(policy), null);
            }
            return id;
        });
    }

    private StoredKey findUnrevoked(String id, Principal principal) {
        StoredKey stored = find(id, principal);
        if (stored.revokedAt() != null) {
            throw FailureKind.BAD_REQUEST.because("This key is revoked, and cannot be changed. Issue a new one.");
        }
        return stored;
    }

    private StoredKey applyChange(LongFunction<String> change) {
        return issued.change(revision -> find(change.apply(revision)));
    }

    private void requireKnownServers(KeyPolicy policy) {
        config.current().mcp().validateGrants(policy.mcp()).ifPresent(problem -> {
            throw FailureKind.BAD_REQUEST.because("mcp " + problem);
        });
    }

    private void requireKnownGuardrails(KeyPolicy policy) {
        config.current().guardrails().validateNames(policy.guardrails()).ifPresent(problem -> {
            throw FailureKind.BAD_REQUEST.because("guardrails " + problem);
        });
    }

    private static KeyPolicy requireAllowedName(KeyPolicy policy) {
        if (policy.name().equalsIgnoreCase(ClientKey.ADMIN)) {
            throw FailureKind.BAD_REQUEST.because(
                    "name cannot be admin, which the admin key's own calls are billed to.");
        }
        return policy;
    }
}
