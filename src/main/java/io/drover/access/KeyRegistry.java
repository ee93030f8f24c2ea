package io.drover.access;

import io.drover.common.Digests;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.ledger.JumpTolerantClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Every key that is valid now, by the hash of its secret. A look-up's time therefore says nothing about a secret. */
@Component
public final class KeyRegistry {
    private static final Logger log = LoggerFactory.getLogger(KeyRegistry.class);
    private static final int MOST_JOINED = 8;
    private static final Pattern PROVIDER_KEY = Pattern.compile("sk-.*|AIza.*");

    private final KeyStore store;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile Map<String, ClientKey> configured = Map.of();
    private final Map<String, ClientKey> issued = new ConcurrentHashMap<>();
    private final Map<String, ClientKey> clientsById = new ConcurrentHashMap<>();
    private final PendingRevocations pending;
    private final JumpTolerantClock clock;
    private volatile boolean adminIsConfigured;
    private volatile long revision;

    KeyRegistry(LiveConfig config, KeyStore store, PendingRevocations pending, JumpTolerantClock clock) {
        this.pending = pending;
        this.store = store;
        this.clock = clock;
        refresh();
        config.addListener(next -> () -> configure(next.settings()));
    }

    /**
     * The keys of the first credential that is valid, beginning with the one whose turn it is. A client may send two:
     * Claude Code sends both its token and a provider's key that it finds in the environment.
     *
     * @throws CallFailure if none is
     */
    public List<ClientKey> identify(List<String> credentials) {
        for (String credential : credentials) {
            String[] secrets = StringUtils.tokenizeToStringArray(credential, ",\"' \t");
            if (secrets.length > MOST_JOINED) {
                throw FailureKind.UNAUTHENTICATED.because("At most " + MOST_JOINED + " keys may be joined by commas.");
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
                    Collections.rotate(keys, -turn.getAndIncrement());
                }
                return keys;
            }
        }
        throw FailureKind.UNAUTHENTICATED.because(complaint(credentials));
    }

    /**
     * The same keys as they are now, for a request that makes calls long after it came.
     *
     * @throws CallFailure if one has been revoked or has expired
     */
    public List<ClientKey> current(List<ClientKey> keys) {
        return keys.stream()
                .map(key -> Optional.ofNullable(find(key.secretHash()))
                        .orElseThrow(() -> FailureKind.UNAUTHENTICATED.because("The key has expired or been revoked.")))
                .toList();
    }

    /** The client keys of the configuration file, in its order. */
    public List<ClientKey> configuredKeys() {
        return configured.values().stream().filter(key -> !key.admin()).toList();
    }

    /** The issued client keys that are valid now, in no order. */
    public Stream<ClientKey> issuedKeys() {
        return clientsById.values().stream().filter(this::isValid);
    }

    /** Whether this is the id of an issued client key that the database did not have as revoked when it was last read. */
    boolean hasIssued(String id) {
        return clientsById.containsKey(id);
    }

    boolean adminIsConfigured() {
        return adminIsConfigured;
    }

    boolean hasStoredAdmin() {
        return issued.values().stream().anyMatch(ClientKey::admin);
    }

    /** Takes in what has changed in the database. Blocks. */
    void refresh() {
        takeIn(store.changedAfter(revision));
    }

    /** Stores a change, as {@link KeyStore#inTurn} does, and puts it in force. Its outcome is read in the same transaction, so nothing that could fail comes after the commit. */
    <T> T change(LongFunction<T> change) {
        List<StoredKey> changed = new ArrayList<>();
        T result = store.inTurn(next -> {
            T made = change.apply(next);
            changed.addAll(store.changedAfter(revision));
            return made;
        });
        takeIn(changed);
        return result;
    }

    /** A later reading may have been taken in first, and is not undone. */
    private synchronized void takeIn(List<StoredKey> changed) {
        long known = revision;
        for (StoredKey stored : changed) {
            if (stored.revision() <= known) {
                continue;
            }
            if (stored.revokedAt() == null && stored.fault() != null) {
                log.error(
                        "The key {} is refused, because it cannot be read: {}",
                        stored.key().id(),
                        stored.fault());
            }
            put(stored.key(), stored.revokedAt() == null && stored.fault() == null);
            revision = stored.revision();
        }
    }

    private void put(ClientKey key, boolean usable) {
        ClientKey before;
        if (usable) {
            issued.put(key.secretHash(), key);
            before = key.admin() ? null : clientsById.put(key.id(), key);
        } else {
            issued.remove(key.secretHash());
            before = clientsById.remove(key.id());
        }
        // A row whose secret was replaced must not go on accepting the old one.
        if (before != null && !before.secretHash().equals(key.secretHash())) {
            issued.remove(before.secretHash(), before);
        }
    }

    private @Nullable ClientKey find(String hash) {
        ClientKey key = configured.get(hash);
        if (key != null) {
            return key;
        }
        key = issued.get(hash);
        return key != null && isValid(key) ? key : null;
    }

    private boolean isValid(ClientKey issuedKey) {
        // An admin key in the configuration replaces the stored one, which is how a lost one is dealt with.
        return !(issuedKey.admin() && adminIsConfigured)
                && !issuedKey.isExpiredAt(clock.latest())
                && pending.of(issuedKey.id()) == null;
    }

    private void configure(Settings settings) {
        Map<String, ClientKey> keys = new LinkedHashMap<>();
        for (Settings.KeyEntry entry : settings.keys()) {
            String hash = Digests.sha256Hex(entry.secret());
            keys.put(hash, new ClientKey("config:" + entry.name(), hash, false, KeyPolicy.of(entry)));
        }
        if (settings.adminKey() != null) {
            String hash = Digests.sha256Hex(settings.adminKey());
            keys.put(hash, ClientKey.admin(hash));
        }
        configured = keys;
        adminIsConfigured = settings.adminKey() != null;
    }

    private static String complaint(List<String> credentials) {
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
