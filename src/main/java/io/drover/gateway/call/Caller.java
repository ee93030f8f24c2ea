package io.drover.gateway.call;

import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.access.RetiredKey;
import io.drover.config.AccessRules;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The client keys of a call, and who pays for it. Both lists are empty until the call has been authenticated. */
public final class Caller {
    private final AccessRules accessRules;
    private List<ClientKey> keys = List.of();
    private List<Payer> payers = List.of();
    private @Nullable RetiredKey retiredKey;

    Caller(AccessRules accessRules) {
        this.accessRules = accessRules;
    }

    /** Sets the keys, of which the first is charged. */
    public void setKeys(List<ClientKey> keys) {
        this.keys = keys;
        this.payers = key().payers(accessRules);
    }

    /** Charges the call to {@code key}, which is one of the keys that the caller sent joined by commas. */
    public void chargeTo(ClientKey key) {
        if (!key.id().equals(keyId())) {
            setKeys(Stream.concat(Stream.of(key), keys.stream()).distinct().toList());
        }
    }

    /** Adds the end user to the payers, until another key is charged. */
    public void setEndUser(Payer endUser) {
        payers = Stream.concat(payers.stream().filter(payer -> !payer.isEndUser()), Stream.of(endUser))
                .toList();
    }

    /** Returns all the keys that the caller gave, beginning with the one that is charged. */
    public List<ClientKey> keys() {
        return keys;
    }

    /** Returns the key that is charged. */
    public ClientKey key() {
        return keys.get(0);
    }

    public String keyId() {
        return key().id();
    }

    /** Returns the key that is charged, followed by the others whose limits and budgets apply, such as its team. */
    public List<Payer> payers() {
        return payers;
    }

    /** Returns the revoked or expired key for which the call was refused, or null if it had none. */
    public @Nullable RetiredKey retiredKey() {
        return retiredKey;
    }

    public void setRetiredKey(RetiredKey key) {
        retiredKey = key;
    }
}
