package io.drover.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Validates the fields of one key, whether it is in the file or came by API. Most rules are annotations of
 * {@link Settings.KeyEntry}, from which the file's JSON Schema is written too.
 */
public final class KeyValidator {
    private static final String SOLE_KEY = "drover.keys[0]";

    private KeyValidator() {}

    /** Describes the first fault of a key, and names its field as the API does. This method may block. */
    public static Optional<String> findFault(Settings.KeyEntry key) {
        return describeFirst(Stream.concat(
                faultsBeyondAnnotations(SOLE_KEY, key).stream(), SettingsValidator.faultsOf(SOLE_KEY, key).stream()));
    }

    /** Does the same for a budget that belongs to no key. */
    public static Optional<String> findFault(String field, Budget budget) {
        return describeFirst(SettingsValidator.faultsOf(field, budget).stream());
    }

    /** The file needs only these, because its annotations are checked when it is bound. */
    static List<ConfigException> faultsBeyondAnnotations(String sectionKey, Settings.KeyEntry key) {
        List<ConfigException> faults = new ArrayList<>();
        if (key.secret() != null && key.secretSha256() != null) {
            faults.add(new ConfigException(
                    sectionKey + ".secret-sha256", "cannot be given together with secret; keep one of them."));
        }
        if (key.role() == Role.MEMBER) {
            faults.add(new ConfigException(sectionKey + ".role", KeyRules.ROLE_MESSAGE + "."));
        }
        if (key.allowedIps() != null && !IpRanges.areValid(key.allowedIps())) {
            faults.add(new ConfigException(sectionKey + ".allowed-ips", IpRanges.FORMAT_MESSAGE + "."));
        }
        return faults;
    }

    private static Optional<String> describeFirst(Stream<ConfigException> faults) {
        return faults.findFirst().map(fault -> fault.withinEntry().getMessage());
    }
}
