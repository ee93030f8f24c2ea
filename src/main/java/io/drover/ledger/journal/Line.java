package io.drover.ledger.journal;

import io.drover.conversation.Failure;
import io.drover.ledger.CallRecord;
import java.io.ByteArrayOutputStream;

/**
 * One line of the journal. {@link LineFormat} says how it is stored.
 *
 * @param isFinal false for the line before an attempt, which stands for the call if no later one is written
 */
public record Line(boolean isFinal, CallRecord call) {
    public static Line open(CallRecord call) {
        return new Line(false, call);
    }

    public static Line last(CallRecord call) {
        return new Line(true, call);
    }

    void writeTo(ByteArrayOutputStream out) {
        LineFormat.write(this, out);
    }

    /** Whether it records something that may have been paid for. An attempt that the journal refused was never made. */
    boolean settlesMoney() {
        return isFinal
                && call.attempts().stream()
                        .anyMatch(attempt -> !attempt.outcome().equals(Failure.NOT_RECORDED.label()));
    }
}
