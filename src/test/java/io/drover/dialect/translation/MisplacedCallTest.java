package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests that a tool call or a tool result in the wrong role's turn cannot continue a stored conversation. */
class MisplacedCallTest {
    @Test
    void aToolCallInAUsersTurnCannotContinueAConversation() {
        byte[] body = """
        {"contents":[{"role":"user","parts":[{"inlineData":{"mimeType":"image/png","data":"AAAA"}},
        {"functionCall":{"name":"f","args":{}}}]}]}""".getBytes(UTF_8);

        assertThatThrownBy(() -> new ConversationContinuation(Dialect.GEMINI, body).turnsAfter(List.of()))
                .isInstanceOf(CallFailure.class)
                .hasMessageContaining("model's own turn");
    }

    @Test
    void aToolResultInTheModelsTurnCannotContinueAConversation() {
        byte[] body = """
            {"messages":[{"role":"assistant","content":[{"type":"tool_result","tool_use_id":"c","content":"x"}]}]}""".getBytes(UTF_8);

        assertThatThrownBy(() -> new ConversationContinuation(Dialect.MESSAGES, body).turnsAfter(List.of()))
                .isInstanceOf(CallFailure.class)
                .hasMessageContaining("A tool result cannot");
    }
}
