package io.drover.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.dialect.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks where a conversation is divided for summarising. */
class SummaryCutoffFinderTest {

    private static final String WORDS = "word ".repeat(2000);
    private static final long TOKENS_PER_MESSAGE = SummaryCutoffFinder.estimateTokens(message("u"));

    /**
     * In each row, {@code u} is the user and {@code a} the model. {@code a12} calls tools 1 and 2, and {@code t1} is
     * the result of tool 1. Sizes are counted in messages.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        u a u a u a         | 2 | 99 | 4 | the latest exchange stays
        u a u a u a         | 3 | 99 | 4 | what stays begins with a question
        u a u a u a         | 6 | 99 | 0 | all of it may stay
        u a u a             | 0 | 99 | 3 | the last message always stays
        u                   | 0 | 99 | 0 | one message is not cut
        u a u a u a u a     | 2 | 2  | 2 | a long past goes in pieces
        u a12 t1 t2         | 0 | 99 | 1 | results stay with their call
        u a12 t1 u t2       | 2 | 99 | 1 | also past a user's message
        u a12 t1 u          | 1 | 99 | 3 | a call that the user has passed over is closed
        u a1 a              | 0 | 99 | 1 | a call whose result may be on its way stays
        u a1 t1 a1 t1 a1 t1 | 0 | 99 | 5 | an id that is used again means the nearest result
        a123 t1 t2 t3 u a   | 0 | 1  | 4 | a piece grows to hold a call with its results
        """)
    void cutsWhereBothSidesMakeSense(String turns, int keep, int most, int cut, String why) {
        List<JsonNode> messages = Stream.of(turns.split(" ", -1))
                .map(SummaryCutoffFinderTest::message)
                .toList();

        assertThat(SummaryCutoffFinder.countMessagesToSummarize(
                        messages,
                        keep * TOKENS_PER_MESSAGE + TOKENS_PER_MESSAGE / 2,
                        most * TOKENS_PER_MESSAGE + TOKENS_PER_MESSAGE / 2))
                .as(why)
                .isEqualTo(cut);
    }

    private static JsonNode message(String code) {
        ObjectNode message = Json.object().put("content", WORDS);
        if (code.startsWith("t")) {
            return message.put("role", "tool").put("tool_call_id", code.substring(1));
        }
        code.substring(1)
                .chars()
                .forEach(id ->
                        message.withArrayProperty("tool_calls").addObject().put("id", Character.toString(id)));
        return message.put("role", code.equals("u") ? "user" : "assistant");
    }
}
