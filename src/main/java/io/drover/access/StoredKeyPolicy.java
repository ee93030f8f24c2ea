package io.drover.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.IpRanges;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and writes the key policy in the column {@code client_keys.terms}. A later release may have
 * written members that this one does not know. They are ignored when a key is read, and preserved
 * when it is changed.
 *
 * <p>The first release stops loading changes to any key once it meets a member that it does not
 * know. A new policy field must therefore be stored elsewhere for as long as that release may share
 * the database.
 */
final class StoredKeyPolicy {
    /**
     * Equal values are interned, because every valid key is held in memory and most keys have the
     * same few teams, models and budgets.
     */
    private static final Cache<Object, Object> INTERNED_VALUES =
            Caffeine.newBuilder().maximumSize(2000).executor(Runnable::run).build();

    private static final Cache<List<String>, IpRanges> INTERNED_IP_RANGES =
            Caffeine.newBuilder().maximumSize(500).executor(Runnable::run).build();

    private StoredKeyPolicy() {}

    /**
     * @throws CallFailure if the text is not a JSON object, or a known member has a value that
     * cannot be enforced
     */
    static KeyPolicy read(String stored) {
        KeyPolicy policy = KeyPolicyJson.read(retainKnownMembers(parse(stored)));
        IpRanges ipRanges = policy.allowedIps();
        return new KeyPolicy(
                policy.name(),
                intern(policy.team()),
                intern(policy.models()),
                intern(policy.providers()),
                intern(policy.rpm()),
                intern(policy.tpm()),
                policy.maxConcurrent(),
                intern(policy.budget()),
                ipRanges == null ? null : INTERNED_IP_RANGES.get(ipRanges.entries(), written -> ipRanges),
                policy.bestPriority(),
                policy.expiresAt());
    }

    static String write(KeyPolicy policy) {
        return KeyPolicyJson.write(policy).toString();
    }

    /**
     * Returns the stored policy with the fields of {@code changes} replacing its own. A null field
     * removes a restriction.
     *
     * @throws CallFailure if a changed field is unknown or invalid
     */
    static KeyPolicy withChanges(String stored, ObjectNode changes) {
        return KeyPolicyJson.read(retainKnownMembers(parse(stored)).setAll(changes));
    }

    /**
     * Returns {@code policy} as JSON, together with the members of {@code stored} that this release
     * does not know.
     */
    static String writeKeepingUnknown(String stored, KeyPolicy policy) {
        ObjectNode whole = parse(stored);
        ObjectNode known = KeyPolicyJson.write(policy);
        if (whole.get("budget") instanceof ObjectNode before && known.get("budget") instanceof ObjectNode after) {
            known.set("budget", before.setAll(after));
        }
        return whole.setAll(known).toString();
    }

    /**
     * Reads only the name, so that a key can be listed even if the rest of its policy is
     * unreadable. Returns {@code fallback} if the name is unreadable too.
     */
    static String readName(String stored, String fallback) {
        try {
            return KeyPolicyJson.read(parse(stored).retain("name")).name();
        } catch (CallFailure unreadable) {
            return fallback;
        }
    }

    @SuppressWarnings("unchecked") // What comes back equals the value, and so is of its type.
    private static <T> @Nullable T intern(@Nullable T value) {
        return value == null ? null : (T) INTERNED_VALUES.get(value, first -> first);
    }

    private static ObjectNode retainKnownMembers(ObjectNode json) {
        if (json.get("budget") instanceof ObjectNode budget) {
            budget.retain(KeyPolicyJson.BUDGET_FIELDS);
        }
        return json.retain(KeyPolicyJson.FIELDS);
    }

    private static ObjectNode parse(String stored) {
        try {
            if (KeyPolicyJson.MAPPER.readTree(stored) instanceof ObjectNode json) {
                return json;
            }
        } catch (JacksonException | NumberFormatException e) {
            throw FailureKind.BAD_REQUEST.because("The key's stored terms are not valid JSON.");
        }
        throw FailureKind.BAD_REQUEST.because("The key's stored terms are not a JSON object.");
    }
}
