package io.drover.access;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.Budget;
import io.drover.config.IpRanges;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * A key policy as the two JSON columns of {@code client_keys} hold it. A later release may have
 * written members that this one does not know. They are ignored when a key is read, and preserved
 * when it is changed.
 *
 * @param terms the fields that the first release knows. That release stops loading changes to any
 * key once it meets another member here, and it may share the database during an upgrade.
 * @param laterTerms the fields that were added after the first release, and a weekly budget
 */
record StoredKeyPolicy(String terms, String laterTerms) {
    private static final List<String> LATER_FIELDS =
            List.of("capture", "role", "owner", "tags", "end_user_budget", "needs_membership", "guardrails", "mcp");

    /**
     * Equal values are interned, because every valid key is held in memory and most keys have the
     * same few teams, models and budgets.
     */
    private static final Cache<Object, Object> INTERNED_VALUES =
            Caffeine.newBuilder().maximumSize(2000).executor(Runnable::run).build();

    private static final Cache<List<String>, IpRanges> INTERNED_IP_RANGES =
            Caffeine.newBuilder().maximumSize(500).executor(Runnable::run).build();

    /**
     * @throws CallFailure if the text is not a JSON object, or a known member has a value that
     * cannot be enforced
     */
    KeyPolicy read() {
        KeyPolicy policy = KeyPolicyJson.read(knownMembers());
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
                policy.expiresAt(),
                policy.capture(),
                policy.role(),
                intern(policy.owner()),
                requireNonNull(intern(policy.tags())),
                intern(policy.endUserBudget()),
                policy.needsMembership(),
                requireNonNull(intern(policy.guardrails())),
                intern(policy.mcp()));
    }

    static StoredKeyPolicy of(KeyPolicy policy) {
        return new StoredKeyPolicy("{}", "{}").replacedBy(policy);
    }

    /**
     * Returns the stored policy with the fields of {@code changes} replacing its own. A null field
     * removes a restriction.
     *
     * @throws CallFailure if a changed field is unknown or invalid
     */
    KeyPolicy withChanges(ObjectNode changes) {
        return KeyPolicyJson.read(knownMembers().setAll(changes));
    }

    /**
     * Returns {@code policy} in stored form, together with the members that this release
     * does not know.
     */
    StoredKeyPolicy replacedBy(KeyPolicy policy) {
        ObjectNode whole = parse(terms);
        ObjectNode known = KeyPolicyJson.write(policy);
        if (whole.get("budget") instanceof ObjectNode before && known.get("budget") instanceof ObjectNode after) {
            known.set("budget", before.setAll(after));
        }
        ObjectNode later = parse(laterTerms);
        LATER_FIELDS.forEach(field -> later.set(field, known.remove(field)));
        later.remove("budget");
        // The first release stops at a period that it does not know. It gets the one that can never allow more.
        if (isWeekly(policy.budget()) && known.get("budget") instanceof ObjectNode budget) {
            later.set("budget", budget.deepCopy());
            budget.put("period", Budget.Period.TOTAL.label());
        }
        return new StoredKeyPolicy(whole.setAll(known).toString(), later.toString());
    }

    /**
     * Reads only the name, so that a key can be listed even if the rest of its policy is
     * unreadable. Returns {@code fallback} if the name is unreadable too.
     */
    String readName(String fallback) {
        try {
            return KeyPolicyJson.read(parse(terms).retain("name")).name();
        } catch (CallFailure unreadable) {
            return fallback;
        }
    }

    /** Returns whether a release that ignored the later terms would allow the key more than this one does. */
    static boolean needsLaterTerms(KeyPolicy policy) {
        return policy.owner() != null || policy.endUserBudget() != null || isWeekly(policy.budget());
    }

    private static boolean isWeekly(@Nullable Budget budget) {
        return budget != null && budget.period() == Budget.Period.WEEK;
    }

    @SuppressWarnings("unchecked") // What comes back equals the value, and so is of its type.
    private static <T> @Nullable T intern(@Nullable T value) {
        return value == null ? null : (T) INTERNED_VALUES.get(value, first -> first);
    }

    private ObjectNode knownMembers() {
        ObjectNode json = parse(terms).setAll(parse(laterTerms));
        for (String field : List.of("budget", "end_user_budget")) {
            if (json.get(field) instanceof ObjectNode budget) {
                budget.retain(JsonFields.BUDGET_FIELDS);
            }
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
