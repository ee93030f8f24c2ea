package io.drover.dialect.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.dialect.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that long strings reach the provider as the exact bytes that the caller wrote. */
class LongTextTest {
    private static final String WRITTEN =
            "a \\\"quote\\\", a \\\\, a \\/, \\u00e9, \\ud83d\\ude00, 덧셈 and 😀\\n".repeat(300) + "\\\\";

    @ParameterizedTest
    @MethodSource("io.drover.dialect.translation.DialectPair#all")
    void everyEscapeStaysAsItWasWritten(DialectPair pair) {
        String sent = pair.translateRequest(requestWithText(pair.from(), WRITTEN));

        assertThat(sent).contains('"' + WRITTEN + '"');
        assertThat(Json.MAPPER.readTree(sent).isObject()).isTrue();
    }

    @Test
    void textsThatAreJoinedKeepTheirMeaning() {
        String body = DialectPair.requestWith(
                Dialect.MESSAGES, "\"system\":[{\"type\":\"text\",\"text\":\"@\"},{\"type\":\"text\",\"text\":\"@\"}]");
        String meant = Json.MAPPER.readTree('"' + WRITTEN + '"').stringValue();

        String sent = new DialectPair(Dialect.MESSAGES, Dialect.CHAT).translateRequest(body.replace("@", WRITTEN));

        assertThat(Json.MAPPER.readTree(sent).at("/messages/0/content").stringValue())
                .isEqualTo(meant + "\n\n" + meant);
    }

    private static String requestWithText(Dialect dialect, String text) {
        String turn = dialect == Dialect.GEMINI
                ? "{\"parts\":[{\"text\" : \"%s\" }]}"
                : "{\"role\":\"user\",\"content\" : \"%s\" }";
        return "{\"model\":\"m\",\"%s\":[%s]}".formatted(DialectPair.turnsField(dialect), turn.formatted(text));
    }
}
