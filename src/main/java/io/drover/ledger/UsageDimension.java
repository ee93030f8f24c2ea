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
    TOTAL;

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
        };
    }

    /**
     * Counts the call in its group. Each attempt is charged to the model and provider where it ran, so that the totals
     * match the providers' invoices.
     */
    void tally(CallRecord call, Function<String, UsageTotals> totalsOf) {
        String name = groupNameOf(call);
        if (this == SESSION && name.isEmpty()) {
            return;
        }
        UsageTotals callTotals = totalsOf.apply(name);
        callTotals.count(call);
        for (AttemptRecord attempt : call.attempts()) {
            if (!attempt.bill().usage().equals(Usage.NONE)) {
                UsageTotals charged = switch (this) {
                    case MODEL -> totalsOf.apply(attempt.model());
                    case PROVIDER -> totalsOf.apply(attempt.provider());
                    default -> callTotals;
                };
                charged.charge(attempt.bill());
            }
        }
    }
}
