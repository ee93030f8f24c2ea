package io.drover.access;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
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
    private StoredTerms() {}

    /** @throws CallFailure if the text is no JSON object, or a known member has a value that cannot be enforced */
    static KeyTerms read(String stored) {
        return TermsJson.read(knownPartOf(parse(stored)));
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
