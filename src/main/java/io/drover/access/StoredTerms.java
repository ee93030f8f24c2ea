package io.drover.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.catalog.Networks;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The text of {@code client_keys.terms}. A later release may have written members that this one does not know, so they
 * are ignored when a key is read and kept when it is changed.
 *
 * <p>The first release stops following all keys at a member that it does not know. A new term must therefore be stored
 * somewhere else for as long as that release may share the database.
 */
final class StoredTerms {
    /** Every valid key is held in memory, and most have the same few teams, models and budgets, so those are held once. */
    private static final Cache<Object, Object> SHARED_VALUES =
            Caffeine.newBuilder().maximumSize(2000).executor(Runnable::run).build();

    private static final Cache<List<String>, Networks> SHARED_NETWORKS =
            Caffeine.newBuilder().maximumSize(500).executor(Runnable::run).build();

    private StoredTerms() {}

    /** @throws CallFailure if the text is no JSON object, or a known member has a value that cannot be enforced */
    static KeyTerms read(String stored) {
        KeyTerms terms = TermsJson.read(knownPartOf(parse(stored)));
        Networks networks = terms.allowedIps();
        return new KeyTerms(
                terms.name(),
                shared(terms.team()),
                shared(terms.models()),
                shared(terms.providers()),
                shared(terms.rpm()),
                shared(terms.tpm()),
                terms.maxConcurrent(),
                shared(terms.budget()),
                networks == null ? null : SHARED_NETWORKS.get(networks.written(), written -> networks),
                terms.bestPriority(),
                terms.expiresAt());
    }

    static String write(KeyTerms terms) {
        return TermsJson.write(terms).toString();
    }

    /**
     * Gives the stored terms with each field of {@code changes} in place of their own. A null takes a bound away.
     *
     * @throws CallFailure if a change is unknown or invalid
     */
    static KeyTerms changed(String stored, ObjectNode changes) {
        return TermsJson.read(knownPartOf(parse(stored)).setAll(changes));
    }

    /** Gives the text of {@code terms}, together with the members of {@code stored} that this release does not know. */
    static String writeOver(String stored, KeyTerms terms) {
        ObjectNode whole = parse(stored);
        ObjectNode known = TermsJson.write(terms);
        if (whole.get("budget") instanceof ObjectNode before && known.get("budget") instanceof ObjectNode after) {
            known.set("budget", before.setAll(after));
        }
        return whole.setAll(known).toString();
    }

    /** Gives the name alone, or else {@code fallback}, so that a key whose other terms cannot be read can be listed. */
    static String nameIn(String stored, String fallback) {
        try {
            return TermsJson.read(parse(stored).retain("name")).name();
        } catch (CallFailure unreadable) {
            return fallback;
        }
    }

    @SuppressWarnings("unchecked") // What comes back equals the value, and so is of its type.
    private static <T> @Nullable T shared(@Nullable T value) {
        return value == null ? null : (T) SHARED_VALUES.get(value, first -> first);
    }

    private static ObjectNode knownPartOf(ObjectNode terms) {
        if (terms.get("budget") instanceof ObjectNode budget) {
            budget.retain(TermsJson.BUDGET_FIELDS);
        }
        return terms.retain(TermsJson.FIELDS);
    }

    private static ObjectNode parse(String stored) {
        try {
            if (TermsJson.MAPPER.readTree(stored) instanceof ObjectNode terms) {
                return terms;
            }
        } catch (JacksonException | NumberFormatException e) {
            throw Failure.BAD_REQUEST.because("The key's stored terms are not valid JSON.");
        }
        throw Failure.BAD_REQUEST.because("The key's stored terms are not a JSON object.");
    }
}
