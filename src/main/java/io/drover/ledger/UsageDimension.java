package io.drover.ledger;

import io.drover.conversation.Usage;
import java.util.Locale;
import java.util.function.Function;

/** A property of calls by which usage is grouped and totalled. Its label is stored in {@code usage_totals}. */
public enum UsageDimension {
    MODEL,
    PROVIDER,
    KEY,
    KEY_ID,
    TEAM,
    TASK,
    SESSION,
    CLIENT,
    /** All calls, in one group whose name is empty. */
    TOTAL,
    /** The cause of a miss of the provider's prompt cache. */
    CACHE_MISS;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String groupNameOf(CallRecord call) {
        return switch (this) {
            case MODEL -> call.route().model();
            case PROVIDER -> call.route().provider();
            case KEY -> call.caller().key();
            case KEY_ID -> call.caller().keyId();
            case TEAM -> call.caller().team();
            case TASK -> call.route().task();
            case SESSION -> call.caller().session();
            case CLIENT -> call.caller().client();
            case TOTAL -> "";
            case CACHE_MISS -> call.cacheMiss() == null ? "" : call.cacheMiss().cause();
        };
    }

    /**
     * Returns the group that an attempt is charged to. That is the model and provider where it ran, so that the totals
     * match the providers' invoices.
     */
    String groupNameOf(CallRecord call, AttemptRecord attempt) {
        return switch (this) {
            case MODEL -> attempt.model();
            case PROVIDER -> attempt.provider();
            default -> groupNameOf(call);
        };
    }

    /** Counts the call and charges its attempts, each in its group, as far as they match the filter. */
    void tally(CallRecord call, UsageFilter filter, Function<String, UsageTotals> totalsOf) {
        String name = groupNameOf(call);
        if ((this == SESSION || this == CACHE_MISS) && name.isEmpty()) {
            return;
        }
        if (filter.counts(call)) {
            totalsOf.apply(name).count(call);
        }
        for (AttemptRecord attempt : call.attempts()) {
            if (!attempt.bill().usage().equals(Usage.NONE) && filter.charges(call, attempt)) {
                totalsOf.apply(groupNameOf(call, attempt)).charge(attempt.bill());
            }
        }
    }
}
