package io.drover.access;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Finds the present names of keys, including revoked and expired ones. */
@Component
public final class KeyNames {
    private final KeyRegistry keyRegistry;
    private final IssuedKeyRepository store;

    KeyNames(KeyRegistry keyRegistry, IssuedKeyRepository store) {
        this.keyRegistry = keyRegistry;
        this.store = store;
    }

    /** Returns names by id. A key that has been removed from the configuration has none. This method blocks. */
    public Map<String, String> of(List<String> ids) {
        Map<String, String> names = new HashMap<>();
        keyRegistry.configuredKeys().forEach(key -> names.put(key.id(), key.name()));
        store.findClients(ids)
                .forEach(stored -> names.put(stored.key().id(), stored.key().name()));
        return names;
    }
}
