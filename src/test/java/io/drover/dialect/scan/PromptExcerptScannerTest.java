package io.drover.dialect.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.PromptExcerpt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which text of a request is taken as its prompt excerpt. */
class PromptExcerptScannerTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}                                                                                                   | ''   | ''   | false
        {"messages":[7,null,{"role":"user","content":{"text":[]}}]}                                          | ''   | ''   | false
        {"messages":[{"role":"system","content":"S"},{"content":"\\u4f60\\"","role":"user"}]}                | 你"  | 你"  | false
        {"messages":[{"role":"user","content":"A"},{"role":"assistant","content":"B"},{"role":"user","content":"C"}]} | A | C | false
        {"messages":[{"role":"assistant","content":"Hi"},{"role":"user","content":"A"}]}                     | A    | A    | false
        {"messages":[{"role":"user","content":"A"},{"role":"assistant"},{"role":"tool","content":"R"}]}      | A    | A    | true
        {"messages":[{"role":"user","content":"A"},{"role":"tool","content":"R"},{"role":"user","content":"C"}]} | C | C  | false
        {"messages":[{"role":"user","content":"A"},{"role":"user","content":[{"type":"tool_result"},{"text":"R"}]}]} | A | A | true
        {"messages":[{"role":"user","content":[{"text":"<note>N</note>"},{"text":"A"}]}]}                    | A    | A    | false
        {"messages":[{"role":"user","content":"<q>A</q>"}]}                                                  | <q>A</q> | <q>A</q> | false
        {"instructions":"S","input":"A"}                                                                     | A    | A    | false
        {"input":[{"role":"user","content":[{"text":"A"}]},{"type":"function_call"},{"type":"function_call_output"}]} | A | A | true
        {"contents":[{"parts":[{"text":"A"}]},{"role":"model","parts":[{"text":"B"}]},{"parts":{"text":"C"}}]} | A  | C    | false
        {"contents":[{"parts":[{"text":"A"}]},{"role":"user","parts":[{"function_response":{}}]}]}           | A    | A    | true
        """)
    void findsWhatTheUserSaid(String body, String opening, String latest, boolean inToolLoop) {
        assertThat(PromptExcerptScanner.scan(body.getBytes(UTF_8)))
                .extracting(PromptExcerpt::openingText, PromptExcerpt::latestText, PromptExcerpt::inToolLoop)
                .containsExactly(opening, latest, inToolLoop);
    }
}
