package io.drover.ledger;

import io.drover.config.EntryKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a reader may see: those of the keys that the reader owns, and those of some teams.
 *
 * @param owners the reader's present and former addresses in lower case, or null if the reader may see every call
 */
public record Visibility(@Nullable Set<String> owners, Set<String> teams) {
    public static final Visibility ALL = new Visibility(null, Set.of());

    public Visibility {
        if (owners != null && (owners.isEmpty() || owners.contains(""))) {
            throw new IllegalArgumentException(
                    "A reader needs an address. An empty one would match every call that has no owner");
        }
    }

    public boolean isLimited() {
        return owners != null;
    }

    public boolean includes(CallRecord call) {
        String team = call.caller().team();
        return owners == null
                || owners.contains(call.attribution().owner())
                || teams.stream().anyMatch(each -> EntryKind.isSameName(each, team));
    }
}
