package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Failure;
import io.drover.ledger.CallRecord;
import io.drover.ledger.StoredForm;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * One line of the journal: {@code 1 O|F <call id> <record>}, where 1 is the format's version.
 *
 * @param isFinal false for the line before an attempt, which stands for the call if no later one is written
 */
public record Line(boolean isFinal, CallRecord call) {
    private static final String OPEN = "1 O ";
    private static final String FINAL = "1 F ";

    public static Line open(CallRecord call) {
        return new Line(false, call);
    }

    public static Line last(CallRecord call) {
        return new Line(true, call);
    }

    /** Lets a reader pass over a line that a later one has replaced, without parsing it. */
    static String idIn(String text) {
        int end = text.indexOf(' ', OPEN.length());
        return end < 0 ? "" : text.substring(OPEN.length(), end);
    }

    /** Empty if it is damaged, or of a later format. */
    static Optional<Line> parse(String text) {
        String id = idIn(text);
        if (id.isEmpty() || !(text.startsWith(OPEN) || text.startsWith(FINAL))) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(StoredForm.call(text.substring(OPEN.length() + id.length())))
                    .filter(call -> id.equals(call.id()))
                    .map(call -> new Line(text.startsWith(FINAL), call));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    void writeTo(ByteArrayOutputStream out) {
        out.writeBytes(((isFinal ? FINAL : OPEN) + call.id() + " ").getBytes(UTF_8));
        out.writeBytes(StoredForm.of(call));
        out.write('\n');
    }

    /** Whether it records something that may have been paid for. An attempt that the journal refused was never made. */
    boolean settlesMoney() {
        return isFinal
                && call.attempts().stream()
                        .anyMatch(attempt -> !attempt.outcome().equals(Failure.NOT_RECORDED.label()));
    }
}
