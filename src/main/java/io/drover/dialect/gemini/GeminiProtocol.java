package io.drover.dialect.gemini;

import io.drover.common.CallFailure;
import io.drover.dialect.Protocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Protocol} of Google's Gemini dialect. */
public enum GeminiProtocol implements Protocol {
    INSTANCE;

    @Override
    public Codec codec() {
        return new GeminiCodec();
    }

    @Override
    public ReplyScanner newReplyScanner(int choices) {
        return new GeminiReplyScanner(choices);
    }

    @Override
    public StreamFramer newStreamFramer(String model, boolean altSse) {
        return new GeminiStreamFramer(altSse);
    }

    @Override
    public ObjectNode errorBody(CallFailure failure) {
        int code = failure.kind().status();
        String status = switch (code) {
            case 401 -> "UNAUTHENTICATED";
            case 402, 429 -> "RESOURCE_EXHAUSTED";
            case 403 -> "PERMISSION_DENIED";
            case 404 -> "NOT_FOUND";
            case 408, 504 -> "DEADLINE_EXCEEDED";
            case 500 -> "INTERNAL";
            default -> code < 500 ? "INVALID_ARGUMENT" : "UNAVAILABLE";
        };
        ObjectNode envelope = Json.object();
        ObjectNode error = envelope.putObject("error")
                .put("code", code)
                .put("message", failure.getMessage())
                .put("status", status);
        // Gemini's clients read the retry delay from the body, not from the header.
        failure.retryAfterSeconds()
                .ifPresent(seconds -> error.putArray("details")
                        .addObject()
                        .put("@type", "type.googleapis.com/google.rpc.RetryInfo")
                        .put("retryDelay", seconds + "s"));
        return envelope;
    }
}
