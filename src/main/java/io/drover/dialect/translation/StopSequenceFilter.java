package io.drover.dialect.translation;

import io.drover.conversation.ReplyEvent;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Ends a reply at a stop sequence that its provider could not be sent. Text that may be the beginning of a sequence is
 * held back. The rest of the reply is still read, because its usage comes last.
 */
final class StopSequenceFilter implements Consumer<ReplyEvent> {
    /** These limits bound the work for each delta. */
    private static final int MAX_SEQUENCES = 16;

    private static final int MAX_SEQUENCE_CHARS = 256;

    private final List<String> sequences;
    private final Consumer<ReplyEvent> sink;
    private String heldText = "";
    private boolean stopped;

    /** @param sequences a JSON array of strings */
    StopSequenceFilter(JsonNode sequences, Consumer<ReplyEvent> sink) {
        this.sequences = sequences
                .valueStream()
                .map(JsonNode::stringValue)
                .filter(sequence -> !sequence.isEmpty() && sequence.length() <= MAX_SEQUENCE_CHARS)
                .limit(MAX_SEQUENCES)
                .toList();
        this.sink = sink;
    }

    @Override
    public void accept(ReplyEvent event) {
        if (stopped) {
            return;
        }
        if (event instanceof ReplyEvent.Text text) {
            onText(heldText + text.delta());
            return;
        }
        if (endsText(event)) {
            flush();
        }
        sink.accept(event);
    }

    /** Passes on the text that was held back, because no more text follows it. */
    void flush() {
        sink.accept(new ReplyEvent.Text(heldText));
        heldText = "";
    }

    private void onText(String text) {
        String match = "";
        int end = text.length();
        for (String sequence : sequences) {
            int at = text.indexOf(sequence);
            // A model stops at the first sequence that it completes.
            if (at >= 0 && (match.isEmpty() || at + sequence.length() < end + match.length())) {
                match = sequence;
                end = at;
            }
        }
        stopped = !match.isEmpty();
        end = stopped ? end : startOfPartialMatch(text);
        heldText = stopped ? "" : text.substring(end);
        sink.accept(new ReplyEvent.Text(text.substring(0, end)));
        if (stopped) {
            sink.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.END, match));
        }
    }

    /** Returns where the longest ending of the text starts that begins a sequence, or else the text's length. */
    private int startOfPartialMatch(String text) {
        for (int at = Math.max(0, text.length() - MAX_SEQUENCE_CHARS); at < text.length(); at++) {
            for (String sequence : sequences) {
                if (sequence.regionMatches(0, text, at, text.length() - at)) {
                    return at;
                }
            }
        }
        return text.length();
    }

    /** Decoders also emit empty deltas, which start no block. */
    private static boolean endsText(ReplyEvent event) {
        return event instanceof ReplyEvent.ToolCall
                || event instanceof ReplyEvent.ReasoningState
                || (event instanceof ReplyEvent.Reasoning reasoning
                        && !reasoning.delta().isEmpty())
                || (event instanceof ReplyEvent.Refusal refusal
                        && !refusal.delta().isEmpty());
    }
}
