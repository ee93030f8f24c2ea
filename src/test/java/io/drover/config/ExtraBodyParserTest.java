package io.drover.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests how an {@code extra-body} is read, and the faults that it can have. */
class ExtraBodyParserTest {
    private static final String CONFIG = """
            drover:
              providers: [{name: p, type: openai, api-keys: [k]}]
              models: [{name: m, deployments: [{provider: p, %s}]}]
            """;

    @Test
    void aVariablesTextStaysText() {
        String text = "Say \"hi\",\nand see C:\\new";

        ConfigSnapshot snapshot = ConfigSnapshots.of(
                CONFIG.formatted("extra-body: {a: {list: ['${NOTE}', ' $END ']}}"), Map.of("NOTE", text));

        ObjectNode body =
                snapshot.models().get(0).deployments().get(0).requestSettings().extraBody();
        assertThat(requireNonNull(body).at("/a/list").valueStream())
                .map(JsonNode::asString)
                .containsExactly(text, " $END ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extra-body: {stream: true}  | cannot set stream
            extra-body: {Model: other}  | cannot set Model
            extra-body: {a: "${UNSET}"} | uses ${UNSET}, which is not set
            extra-body: {think: no}     | extra-body.think may or may not be text
            extra-body: {code: 007}     | extra-body.code may or may not be text
            extra-body: [a]             | must be a section of names and values
            extra-body: on-demand       | must be a section of names and values
            """)
    void aDoubtfulExtraBodyIsAFault(String setting, String message) {
        assertThatThrownBy(() -> ConfigSnapshots.of(CONFIG.formatted(setting)))
                .hasMessageContaining(message)
                .hasMessageContaining("line 3");
    }
}
