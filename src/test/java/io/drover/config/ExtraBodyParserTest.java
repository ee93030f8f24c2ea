package io.drover.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the faults that an {@code extra-body} can have. */
class ExtraBodyParserTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extra-body: {stream: true}  | cannot set stream
            extra-body: {think: no}     | extra-body.think may or may not be text
            extra-body: {code: 007}     | extra-body.code may or may not be text
            extra-body: [a]             | must be a section of names and values
            extra-body: on-demand       | must be a section of names and values
            """)
    void aDoubtfulExtraBodyIsAFault(String setting, String message) {
        assertThatThrownBy(() -> ConfigSnapshots.of("""
                drover:
                  providers: [{name: p, type: openai, api-keys: [k]}]
                  models: [{name: m, deployments: [{provider: p, %s}]}]
                """.formatted(setting)))
                .hasMessageContaining(message)
                .hasMessageContaining("line 3");
    }
}
