package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.codec.DroppedFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests that a malformed or untranslatable request is rejected with an error that names the field. */
class BadRequestsTest {
    @ParameterizedTest
    @MethodSource("io.drover.dialect.translation.DialectPair#all")
    void noOddValueAnywhereInARequestIsWorseThanA400(DialectPair pair) {
        String valid = FullRequests.of(pair.from());
        assertThat(pair.translateRequest(valid)).contains("Be brief");

        JsonMutations.of(valid).forEach(body -> passesOrIs400(body, () -> pair.translateRequest(body)));
    }

    @ParameterizedTest
    @EnumSource(names = "CONVERSE", mode = EnumSource.Mode.EXCLUDE)
    void noOddValueInARequestThatIsOnlyAdaptedIsWorseThanA400(Dialect dialect) {
        for (String body : JsonMutations.of(FullRequests.of(dialect))) {
            passesOrIs400(
                    body,
                    () -> Translation.adaptWithinDialect(
                            dialect, body.getBytes(UTF_8), DialectPair.targetProfile(false), false));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | "messages":"Hello"                                    | messages must be a list of objects
            CHAT      | "messages":[{"role":7}]                               | messages.role must be a string
            CHAT      | "messages":[{"role":"tool","content":"x"}]            | messages.tool_call_id is missing
            CHAT      | "temperature":"hot"                                   | temperature must be a number
            CHAT      | "max_tokens":1.5                                      | max_tokens must be a whole number
            CHAT      | "stop":[1]                                            | stop must be a string or a list
            CHAT      | "tool_choice":"maybe"                                 | tool_choice must be auto, none or required
            CHAT      | "messages":[{"role":"user","content":" "}]            | no message with any content
            RESPONSES | "instructions":[]                                     | instructions must be a string
            RESPONSES | "reasoning":"high"                                    | reasoning must be an object
            RESPONSES | "tools":[{"type":"function","name":"f","strict":1}]   | tools.strict must be true or false
            MESSAGES  | "tools":[{"name":"f","input_schema":"{}"}]            | tools.input_schema must be an object
            MESSAGES  | "thinking":{"type":"enabled","budget_tokens":"many"}  | thinking.budget_tokens must be a whole number
            GEMINI    | "contents":[{"parts":[{"text":1}]}]                   | contents.parts.text must be a string
            CHAT      | "messages":[{"role":"user","content":[{"type":"text"}]}] | messages.content.text is missing
            RESPONSES | "input":[{"role":"user","content":[{"type":"input_text","text":null}]}] | input.content.text is missing
            MESSAGES  | "system":[{"type":"text","text":null}]                 | system.text is missing
            MESSAGES  | "messages":[{"role":"user","content":[{"type":"text"}]}] | messages.content.text is missing
            GEMINI    | "contents":[{"parts":[{"text":"Hi"},{"text":null}]}]   | contents.parts.text is missing
            GEMINI    | "contents":[{"parts":[{"text":"Hi"},{}]}]              | contents.parts.text is missing
            GEMINI    | "generation_config":{"top_p":[]}                      | generationConfig.topP must be a number
            """)
    void aMalformedFieldIsNamed(Dialect from, String members, String complaint) {
        assertRefused(from, members, FailureKind.BAD_REQUEST, complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHAT      | "n":2                                                          | n 2
            CHAT      | "functions":[{"name":"f"}]                                     | functions
            CHAT      | "messages":[{"role":"user","content":[{"type":"hologram"}]}]   | hologram
            RESPONSES | "previous_response_id":"resp_1"                                | previous_response_id
            RESPONSES | "input":[{"type":"item_reference","id":"msg_1"}]               | item_reference
            RESPONSES | "tools":[{"type":"web_search"}],"tool_choice":{"type":"web_search"} | web_search
            MESSAGES  | "tools":[{"type":"bash_20250124","name":"bash"}]               | bash_20250124
            MESSAGES  | "tools":[{"type":"browser_toolset_20260801"}]                  | browser_toolset
            MESSAGES  | "tools":[{"type":"wait_20261101","name":"wait"}]               | wait_20261101
            MESSAGES  | "system":[{"type":"tool_addition","tool":{"type":"tool_definition"}}] | tool_definition
            GEMINI    | "tools":[{"computerUse":{}}]                                   | computerUse
            GEMINI    | "cachedContent":"cachedContents/1"                             | cachedContent
            GEMINI    | "contents":[{"parts":[{"hologram":{}}]}]                       | contents.parts.hologram
            GEMINI    | "contents":[{"parts":[{"inlineData":{"mimeType":"audio/wav","data":"AAAA"}}]}] | audio
            """)
    void whatCannotBeCarriedIsRefusedByName(Dialect from, String members, String name) {
        assertRefused(from, members, FailureKind.INEXPRESSIBLE, name);
    }

    @Test
    void bytesThatAreNotUtf8AreA400() {
        byte[] body = {'{', '"', 'a', '"', ':', '"', (byte) 0xff, '"', '}'};

        assertThatThrownBy(() -> Translation.readRequest(Dialect.CHAT, body, new DroppedFields()))
                .isInstanceOfSatisfying(
                        CallFailure.class, failure -> assertThat(failure.kind()).isEqualTo(FailureKind.BAD_REQUEST));
    }

    private static void assertRefused(Dialect from, String members, FailureKind kind, String words) {
        DialectPair pair = new DialectPair(from, from == Dialect.MESSAGES ? Dialect.GEMINI : Dialect.MESSAGES);
        assertThatThrownBy(() -> pair.translateRequest(DialectPair.requestWith(from, members)))
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        CallFailure.class, failure -> assertThat(failure.kind()).isEqualTo(kind));
    }

    private static void passesOrIs400(String body, Runnable step) {
        try {
            step.run();
        } catch (CallFailure failure) {
            assertThat(failure.kind().status()).as(body).isEqualTo(400);
        } catch (RuntimeException e) {
            throw new AssertionError(e + " for " + body, e);
        }
    }
}
