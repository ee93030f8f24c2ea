package io.drover.access;

import io.drover.common.Digests;
import io.drover.common.FailureKind;
import io.drover.ledger.JumpTolerantClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Decides from memory which keys a caller's secrets stand for, and whether they are valid. Keys are looked up by the hash
 * of their secret, so the time that a look-up takes reveals nothing about a secret.
 */
@Component
public final class KeyRegistry {
    private static final int MAX_JOINED_KEYS = 8;
    private static final String SECRET_SEPARATORS = ",\"' \t";
    private static final Pattern PROVIDER_KEY = Pattern.compile("sk-.*|AIza.*");

    private final ConfiguredKeyIndex configured;
    private final IssuedKeyIndex issued;
    private final PendingRevocations pendingRevocations;
    private final OwnerTermsResolver owners;
    private final JumpTolerantClock clock;
    private final AtomicInteger rotationCounter = new AtomicInteger();

    KeyRegistry(
            ConfiguredKeyIndex configured,
            IssuedKeyIndex issued,
            PendingRevocations pendingRevocations,
            OwnerTermsResolver owners,
            JumpTolerantClock clock) {
        this.configured = configured;
        this.issued = issued;
        this.pendingRevocations = pendingRevocations;
        this.owners = owners;
        this.clock = clock;
    }

    /**
     * Returns the keys of the first valid credential. Joined keys are rotated, so that each comes
     * first in turn. A client may send two credentials: Claude Code sends both its token and any
     * provider key that it finds in the environment.
     *
     * @throws CallFailure if no credential is valid
     */
    public List<ClientKey> identify(List<String> credentials) {
        for (String credential : credentials) {
            String[] secrets = StringUtils.tokenizeToStringArray(credential, SECRET_SEPARATORS);
            if (secrets.length > MAX_JOINED_KEYS) {
                throw FailureKind.UNAUTHENTICATED.because(
                        "At most " + MAX_JOINED_KEYS + " keys may be joined by commas.");
            }
            List<ClientKey> keys = new ArrayList<>(secrets.length);
            for (String secret : secrets) {
                ClientKey key = find(Digests.sha256Hex(secret));
                if (key != null) {
                    keys.add(key);
                }
            }
            if (!keys.isEmpty() && keys.size() == secrets.length) {
                if (keys.size() > 1) {
                    Collections.rotate(keys, -rotationCounter.getAndIncrement());
                }
                return keys;
            }
        }
        throw FailureKind.UNAUTHENTICATED.because(rejectionMessage(credentials));
    }

    public boolean isKey(String secret) {
        return find(Digests.sha256Hex(secret.strip())) != null;
    }

    /**
     * Looks the keys up again, for a request that makes calls long after it was authenticated.
     *
     * @throws CallFailure if a key has been revoked or has expired
     */
    List<ClientKey> revalidate(List<ClientKey> keys) {
        return keys.stream()
                .map(key -> Optional.ofNullable(find(key.secretHash()))
                        .orElseThrow(() -> FailureKind.UNAUTHENTICATED.because("The key has expired or been revoked.")))
                .toList();
    }

    /** Finds a revoked or expired key among credentials that {@link #identify} has refused. */
    public Optional<RetiredKey> findRetired(List<String> credentials) {
        return credentials.stream()
                .flatMap(credential -> Stream.of(StringUtils.tokenizeToStringArray(credential, SECRET_SEPARATORS))
                        .limit(MAX_JOINED_KEYS))
                .flatMap(secret -> findRetiredByHash(Digests.sha256Hex(secret)).stream())
                .findFirst();
    }

    /** Finds the key that has made {@link #revalidate} fail. */
    public Optional<RetiredKey> findRetiredAmong(List<ClientKey> keys) {
        return keys.stream()
                .flatMap(key -> findRetiredByHash(key.secretHash()).stream())
                .findFirst();
    }

    /** Returns the client keys of the configuration file, in the file's order. */
    public List<ClientKey> configuredKeys() {
        return configured.clients();
    }

    /** Returns the issued client keys that are valid now, in no particular order. */
    public Stream<ClientKey> issuedKeys() {
        return issued.usableClients().filter(this::isValid);
    }

    boolean hasEndUserBudget(String id) {
        ClientKey inFile = configured.findById(id);
        ClientKey key = inFile == null ? issued.findById(id) : inFile;
        return key != null && key.policy().endUserBudget() != null;
    }

    private @Nullable ClientKey find(String hash) {
        ClientKey key = findKnown(hash);
        if (key == null) {
            key = findInGrace(hash);
        }
        return key != null && isValid(key) && owners.findRefusal(key).isEmpty() ? owners.bind(key) : null;
    }

    private @Nullable ClientKey findKnown(String hash) {
        ClientKey key = configured.findByHash(hash);
        return key == null ? issued.findByHash(hash) : key;
    }

    /** The result has the old secret's hash, so that {@link #revalidate} refuses it once the grace has ended. */
    private @Nullable ClientKey findInGrace(String hash) {
        ReplacedSecret replaced = issued.findReplaced(hash);
        ClientKey key = replaced != null && clock.latest().isBefore(replaced.validUntil())
                ? issued.findById(replaced.keyId())
                : null;
        return key == null ? null : new ClientKey(key.id(), hash, key.policy());
    }

    private Optional<RetiredKey> findRetiredByHash(String hash) {
        ReplacedSecret replaced = issued.findReplaced(hash);
        if (replaced != null && find(hash) == null) {
            return Optional.ofNullable(issued.findById(replaced.keyId()))
                    .map(key -> new RetiredKey(key, "The key has been rotated, and this is an old secret."));
        }
        ClientKey key = Optional.ofNullable(findKnown(hash)).orElse(issued.findRevoked(hash));
        if (key == null || key.isAdminKey() || find(hash) != null) {
            return Optional.empty();
        }
        boolean revoked = issued.findRevoked(hash) != null || pendingRevocations.find(key.id()) != null;
        return Optional.of(new RetiredKey(
                key,
                revoked
                        ? "The key has been revoked."
                        : owners.findRefusal(key)
                                .orElse("The key expired at " + key.policy().expiresAt() + ".")));
    }

    private boolean isValid(ClientKey key) {
        // An admin key in the configuration overrides the stored one. That is how a lost admin key is replaced.
        return !(key.isAdminKey() && configured.hasAdmin() && configured.findByHash(key.secretHash()) == null)
                && !key.isExpiredAt(clock.latest())
                && pendingRevocations.find(key.id()) == null;
    }

    private static String rejectionMessage(List<String> credentials) {
        if (credentials.isEmpty()) {
            return "No key was given. Send your Drover key as \"Authorization: Bearer <key>\".";
        }
        String first = credentials.get(0).replaceAll("[\"' ]", "");
        if (first.contains(",")) {
            return "One of the joined keys is wrong, expired or revoked.";
        }
        return "The key is wrong, expired or revoked."
                + (PROVIDER_KEY.matcher(first).matches()
                        ? " It looks like a provider's own key; the keys that Drover issues begin with "
                                + KeySecretGenerator.PREFIX + "."
                        : "");
    }
}
