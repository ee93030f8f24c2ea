package io.drover.access;

import io.drover.common.Digests;
import io.drover.config.ConfigSnapshot;
import io.drover.config.KeyRules;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Holds the keys of the configuration file, including its admin key, and replaces them at each reload. */
@Component
final class ConfiguredKeyIndex {
    private static final Logger log = LoggerFactory.getLogger(ConfiguredKeyIndex.class);

    private volatile Map<String, ClientKey> byHash = Map.of();
    private volatile Map<String, ClientKey> byId = Map.of();

    ConfiguredKeyIndex(LiveConfig config, IssuedKeyIndex issued) {
        config.addListener(next -> {
            refuseIssuedSecrets(next, issued);
            return () -> load(next.settings());
        });
    }

    @Nullable
    ClientKey findByHash(String hash) {
        return byHash.get(hash);
    }

    @Nullable
    ClientKey findById(String id) {
        return byId.get(id);
    }

    boolean hasAdmin() {
        return byId.containsKey(ClientKey.ADMIN);
    }

    /** Returns the client keys, in the file's order. */
    List<ClientKey> clients() {
        return byHash.values().stream().filter(key -> !key.isAdminKey()).toList();
    }

    /** Keeps a key in the file from taking over an issued key's secret, or from bringing a revoked one back. */
    private static void refuseIssuedSecrets(ConfigSnapshot next, IssuedKeyIndex issued) {
        List<Settings.KeyEntry> entries = next.settings().keys();
        for (int i = 0; i < entries.size(); i++) {
            Settings.KeyEntry entry = entries.get(i);
            if (issued.knowsSecret(entry.secretHash())) {
                if (entry.secret() == null) {
                    throw next.file()
                            .error("drover.keys[" + i + "].secret-sha256", KeyRules.TAKEN_SECRET_MESSAGE + ".");
                }
                // Earlier releases took such a file, so it must still load.
                log.warn(
                        "The key {} in the file has the secret of an issued key, and is used in its place",
                        entry.name());
            }
        }
    }

    private void load(Settings settings) {
        Map<String, ClientKey> keys = new LinkedHashMap<>();
        for (Settings.KeyEntry entry : settings.keys()) {
            String hash = entry.secretHash();
            keys.put(hash, new ClientKey("config:" + entry.name(), hash, KeyPolicy.of(entry, false)));
        }
        if (settings.adminKey() != null) {
            String hash = Digests.sha256Hex(settings.adminKey());
            keys.put(hash, ClientKey.admin(hash));
        }
        byHash = keys;
        byId = keys.values().stream().collect(Collectors.toMap(ClientKey::id, key -> key));
    }
}
