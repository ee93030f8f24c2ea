package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;

class MisplacedCallTest {
    @Test
    void aToolCallInAUsersTurnCannotContinueAConversation() {
        byte[] body = """
        {"contents":[{"role":"user","parts":[{"inlineData":{"mimeType":"image/png","data":"AAAA"}},
        {"functionCall":{"name":"f","args":{}}}]}]}""".getBytes(UTF_8);

        assertThatThrownBy(() -> new Continuation(Dialect.GEMINI, body).turnsAfter(List.of()))
                .isInstanceOf(CallFailure.class)
                .hasMessageContaining("model's own turn");
    }
}
