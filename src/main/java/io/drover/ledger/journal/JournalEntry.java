package io.drover.ledger.journal;

import io.drover.common.FailureKind;
import io.drover.ledger.CallRecord;
import java.io.ByteArrayOutputStream;

/**
 * One entry of the journal. {@link JournalEntryFormat} defines how it is stored.
 *
 * @param isFinal true for the entry at the end of a call. False for the open entry that is written before an attempt,
 *     which stands for the call if no later entry is written.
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

    /**
     * Returns whether this is a final entry that records something that may have been paid for. An attempt that the
     * journal refused was never sent.
     */
    boolean mayBeBillable() {
        return isFinal
                && call.attempts().stream()
                        .anyMatch(attempt -> !attempt.outcome().equals(FailureKind.NOT_RECORDED.label()));
    }
}
