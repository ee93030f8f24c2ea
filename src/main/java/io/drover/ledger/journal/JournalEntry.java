package io.drover.ledger.journal;

import io.drover.common.FailureKind;
import io.drover.ledger.CallRecord;
import java.io.ByteArrayOutputStream;

/**
 * One line of the journal. {@link JournalEntryFormat} says how it is stored.
 *
 * @param isFinal false for the line before an attempt, which stands for the call if no later one is written
 */
public record JournalEntry(boolean isFinal, CallRecord call) {
    public static JournalEntry openEntry(CallRecord call) {
        return new JournalEntry(false, call);
    }

    public static JournalEntry finalEntry(CallRecord call) {
        return new JournalEntry(true, call);
    }

    void writeTo(ByteArrayOutputStream out) {
        JournalEntryFormat.write(this, out);
    }

    /** Whether it records something that may have been paid for. An attempt that the journal refused was never made. */
    boolean mayBeBillable() {
        return isFinal
                && call.attempts().stream()
                        .anyMatch(attempt -> !attempt.outcome().equals(FailureKind.NOT_RECORDED.label()));
    }
}
