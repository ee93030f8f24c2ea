package io.drover.gateway.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestListFramingTest {

    @Test
    void aByteOrderMarkThatArrivesInPiecesIsLeftOut() {
        String body = "{\"requests\":[{\"custom_id\":\"a\"}]}";
        BatchFraming framing = new RequestListFraming(1000);
        List<BatchFraming.Piece> pieces = new ArrayList<>();

        for (byte each : ("\uFEFF" + body).getBytes(UTF_8)) {
            pieces.addAll(framing.read(new byte[] {each}));
        }
        pieces.addAll(framing.finish());

        assertThat(String.join(
                        "",
                        pieces.stream()
                                .map(piece -> new String(piece.bytes(), UTF_8))
                                .toList()))
                .isEqualTo(body);
    }
}
