package io.drover.dialect.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.conversation.ReplyEvent;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests where a reply ends when Drover applies the caller's stop sequences. */
class StopSequenceFilterTest {
    private final List<ReplyEvent> passed = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "one END two, END, 'one ', END",
        "aaab, aab, a, aab",
        "abcd, abcd|bc, a, bc",
        "one EN, END, one EN, ''",
        "one, |x, one, ''"
    })
    void theResultIsTheSameWhereverTheTextIsSplit(String text, String sequences, String kept, String matched) {
        for (int split = 0; split <= text.length(); split++) {
            passed.clear();
            StopSequenceFilter filter = filter(sequences.split("\\|"));

            filter.accept(new ReplyEvent.Text(text.substring(0, split)));
            filter.accept(new ReplyEvent.Reasoning(""));
            filter.accept(new ReplyEvent.Text(text.substring(split)));
            filter.flush();

            assertThat(passedText()).isEqualTo(kept);
            assertThat(passed.contains(new ReplyEvent.Stop(ReplyEvent.StopReason.END, matched)))
                    .isEqualTo(!matched.isEmpty());
        }
    }

    @Test
    void onlyAPossibleBeginningIsHeldBackAndAToolCallReleasesIt() {
        StopSequenceFilter filter = filter("END");

        filter.accept(new ReplyEvent.Text("one EN"));
        assertThat(passedText()).isEqualTo("one ");

        filter.accept(new ReplyEvent.ToolCall("id", "f"));
        assertThat(passed).endsWith(new ReplyEvent.Text("EN"), new ReplyEvent.ToolCall("id", "f"));
    }

    @Test
    void nothingFollowsTheStop() {
        StopSequenceFilter filter = filter("END");

        filter.accept(new ReplyEvent.Text("END"));
        filter.accept(new ReplyEvent.ToolCall("id", "f"));
        filter.accept(new ReplyEvent.Stop(ReplyEvent.StopReason.LENGTH, ""));

        assertThat(passed).endsWith(new ReplyEvent.Stop(ReplyEvent.StopReason.END, "END"));
    }

    private StopSequenceFilter filter(String... sequences) {
        return new StopSequenceFilter(JsonTrees.stringArray(List.of(sequences)), passed::add);
    }

    private String passedText() {
        return String.join(
                "",
                passed.stream()
                        .map(event -> event instanceof ReplyEvent.Text text ? text.delta() : "")
                        .toList());
    }
}
