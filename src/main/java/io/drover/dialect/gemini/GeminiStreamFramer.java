package io.drover.dialect.gemini;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.sse.SseEvent;

/**
 * Frames a Gemini stream as server-sent events if the caller asked for {@code alt=sse}, and otherwise as one JSON
 * array. It never sends a comment, because comments break Gemini CLI.
 */
final class GeminiStreamFramer implements StreamFramer {
    private final boolean usesSse;
    private boolean begun;

    GeminiStreamFramer(boolean usesSse) {
        this.usesSse = usesSse;
    }

    @Override
    public String contentType() {
        return usesSse ? StreamFramer.super.contentType() : "application/json";
    }

    @Override
    public byte[] frame(SseEvent event) {
        if (!event.hasData()) {
            return NO_BYTES;
        }
        return usesSse ? event.raw() : asArrayElement(event.data()).getBytes(UTF_8);
    }

    @Override
    public byte[] heartbeat() {
        return new byte[] {'\n'};
    }

    /**
     * The error is bare JSON, as Gemini writes it. After {@code data:}, Gemini CLI would lose the message and exit with
     * 0.
     */
    @Override
    public byte[] failure(CallFailure failure) {
        String error = GeminiProtocol.INSTANCE.errorBody(failure).toString();
        return (usesSse ? error : asArrayElement(error) + "]").getBytes(UTF_8);
    }

    @Override
    public byte[] end() {
        return usesSse ? NO_BYTES : new byte[] {']'};
    }

    private String asArrayElement(String json) {
        String separator = begun ? ",\r\n" : "[";
        begun = true;
        return separator + json;
    }
}
