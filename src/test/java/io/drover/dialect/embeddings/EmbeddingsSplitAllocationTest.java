package io.drover.dialect.embeddings;

import static io.drover.testing.Allocations.allocatedBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import org.junit.jupiter.api.Test;

/** Tests that splitting an embeddings request allocates in proportion to the request's size. */
class EmbeddingsSplitAllocationTest {
    @Test
    void splitEmbeddingsDoNotEachHoldTheOtherMembers() {
        byte[] body = ("{\"user\":\"" + "u".repeat(500_000) + "\",\"input\":[" + "\"a\",".repeat(20_000) + "\"a\"]}")
                .getBytes(UTF_8);

        assertThat(allocatedBy(() -> assertThat(EmbeddingsSplitter.split(Dialect.CHAT, body, 100))
                        .hasSize(201)))
                .isLessThan(50L * body.length);
    }
}
