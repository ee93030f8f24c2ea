package io.drover.dialect.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.dialect.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Long strings cross as the bytes that the caller wrote. */
class LongTextTest {
    private static final String WRITTEN =
            "a \\\"quote\\\", a \\\\, a \\/, \\u00e9, \\ud83d\\ude00, 덧셈 and 😀\\n".repeat(300) + "\\\\";

    @ParameterizedTest
    @MethodSource("io.drover.dialect.codec.DialectPair#all")
    void everyEscapeStaysAsItWasWritten(DialectPair pair) {
        String sent = pair.sent(saying(pair.from(), WRITTEN));

        assertThat(sent).contains('"' + WRITTEN + '"');
        assertThat(Json.MAPPER.readTree(sent).isObject()).isTrue();
    }

    @Test
    void textsThatAreJoinedKeepTheirMeaning() {
        String body = DialectPair.asking(
                Dialect.MESSAGES, "\"system\":[{\"type\":\"text\",\"text\":\"@\"},{\"type\":\"text\",\"text\":\"@\"}]");
        String meant = Json.MAPPER.readTree('"' + WRITTEN + '"').stringValue();

        String sent = new DialectPair(Dialect.MESSAGES, Dialect.CHAT).sent(body.replace("@", WRITTEN));

        assertThat(Json.MAPPER.readTree(sent).at("/messages/0/content").stringValue())
                .isEqualTo(meant + "\n\n" + meant);
    }

    private static String saying(Dialect dialect, String text) {
        String turn = dialect == Dialect.GEMINI
                ? "{\"parts\":[{\"text\" : \"%s\" }]}"
                : "{\"role\":\"user\",\"content\" : \"%s\" }";
        return "{\"model\":\"m\",\"%s\":[%s]}".formatted(DialectPair.historyOf(dialect), turn.formatted(text));
    }
}
