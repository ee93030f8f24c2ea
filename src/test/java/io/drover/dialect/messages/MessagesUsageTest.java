package io.drover.dialect.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.translation.Protocols;
import org.junit.jupiter.api.Test;

/** Tests how the token counts of a Messages reply are added up. */
class MessagesUsageTest {

    @Test
    void aCompactionIsAddedToTheTotalsOnceHoweverOftenItIsRestated() {
        ReplyScanner scanner = Protocols.of(Dialect.MESSAGES).newReplyScanner(1);
        SseEvent delta = SseEvent.of("message_delta", """
                {"type":"message_delta","usage":{"iterations":[\
                {"input_tokens":9000,"output_tokens":300,"cache_read_input_tokens":7,"cache_creation_input_tokens":5,\
                "cache_creation":{"ephemeral_1h_input_tokens":2},"type":"compaction"},\
                {"type":"message","input_tokens":400,"output_tokens":20}],"input_tokens":400,"output_tokens":20}}""".getBytes(UTF_8));

        scanner.onEvent(delta);
        scanner.onEvent(delta);

        assertThat(scanner.reportedUsage()).contains(new Usage(9400, 320, 7, 3, 2));
    }
}
