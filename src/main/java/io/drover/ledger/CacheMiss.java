package io.drover.ledger;

import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a provider's prompt cache did not serve the history that a call sent again.
 *
 * @param cause the label of a {@link Cause}. It is text, because a later release may store a cause that this one lacks.
 * @param wastedUsd what the call cost beyond a hit, or null if its price is unknown
 */
public record CacheMiss(String cause, @Nullable BigDecimal wastedUsd) {

    /** The causes, in the order in which they are looked for. */
    public enum Cause {
        TOOLS_CHANGED,
        SYSTEM_CHANGED,
        MOVED,
        EXPIRED,
        HISTORY_CHANGED,
        UNMARKED,
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
