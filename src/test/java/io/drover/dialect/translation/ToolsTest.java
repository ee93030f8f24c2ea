package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Part;
import io.drover.dialect.codec.DroppedFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that translation keeps a caller's tools, and matches tool results to their calls. */
class ToolsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CHAT      | "tools":[{"type":"FUNCTION","function":{"name":"read"}}],"tool_choice":{"type":"Function","function":{"name":"read"}}
        CHAT      | "tools":[{"type":" function ","function":{"name":"read"}}]
        RESPONSES | "tools":[{"type":"FUNCTION","name":"read"}]
        RESPONSES | "tools":[{"type":" Custom","name":"read"}]
        MESSAGES  | "tools":[{"type":"CUSTOM","name":"read"}]
        MESSAGES  | "tools":[{"type":"function","name":"read","input_schema":{"type":"object"}}]
        """)
    void aCallersToolIsKeptHoweverItsTypeIsSpelled(Dialect from, String members) {
        DialectPair pair = new DialectPair(from, Dialect.GEMINI);
        String request = DialectPair.requestWith(from, members);

        assertThat(pair.translateRequest(request)).contains("\"functionDeclarations\":[{\"name\":\"read\"");
        assertThat(pair.droppedFields(request)).isEmpty();
    }

    @Test
    void aGeminiResultAnswersTheCallWithItsIdOrElseTheEarliestOpenOneOfItsName() {
        String request = """
        {"contents":[{"role":"model","parts":[{"functionCall":{"id":"a","name":"f"}},{"functionCall":{"id":"b","name":"g"}},
          {"functionCall":{"id":"c","name":"f"}},{"functionCall":{"id":"d","name":"f"}},{"thoughtSignature":"c2ln"}]},
         {"parts":[{"functionResponse":{"id":"c","name":"f"}},{"functionResponse":{"name":"f"}},{"functionResponse":{"name":"f"}},
          {"functionResponse":{"name":"f"}},{"functionResponse":{"name":"g"}}]}]}""";

        assertThat(
                        Translation.readRequest(Dialect.GEMINI, request.getBytes(UTF_8), new DroppedFields())
                                .turns()
                                .stream()
                                .flatMap(turn -> turn.partsOfType(Part.ToolResult.class).stream()))
                .extracting(Part.ToolResult::callId)
                .containsExactly("c", "a", "d", "", "b");
    }
}
