package io.drover.dialect.messages;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.Protocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Protocol} of Anthropic's Messages dialect. */
public enum MessagesProtocol implements Protocol {
    INSTANCE;

    private static final String PROMPT_TOO_LONG_PHRASE = "prompt is too long";

    @Override
    public Codec codec() {
        return new MessagesCodec();
    }

    @Override
    public ReplyScanner newReplyScanner(int choices) {
        return new MessagesReplyScanner();
    }

    @Override
    public StreamFramer newStreamFramer(String model, boolean altSse) {
        return new StreamFramer() {
            @Override
            public byte[] heartbeat() {
                return SseEvent.of("ping", "{\"type\":\"ping\"}".getBytes(US_ASCII))
                        .raw();
            }

            /**
             * Claude Code stops streaming after an {@code api_error}, but streams again after an
             * {@code overloaded_error}.
             */
            @Override
            public byte[] failure(CallFailure failure) {
                String type = failure.kind().isProviderFault() ? "overloaded_error" : errorTypeOf(failure);
                return SseEvent.of("error", Json.toBytes(envelope(type, failure)))
                        .raw();
            }
        };
    }

    @Override
    public ObjectNode errorBody(CallFailure failure) {
        return envelope(errorTypeOf(failure), failure);
    }

    private static String errorTypeOf(CallFailure failure) {
        return switch (failure.kind().status()) {
            case 401 -> "authentication_error";
            case 402 -> "billing_error";
            case 403 -> "permission_error";
            case 404 -> "not_found_error";
            case 413 -> "request_too_large";
            case 429 -> "rate_limit_error";
            case 503 -> "overloaded_error";
            case 504 -> "timeout_error";
            default -> failure.kind().status() < 500 ? "invalid_request_error" : "api_error";
        };
    }

    private static ObjectNode envelope(String type, CallFailure failure) {
        String message = failure.getMessage();
        // Claude Code compacts its conversation when it sees this phrase.
        boolean lacksPhrase =
                failure.kind() == FailureKind.PROMPT_TOO_LONG && !message.contains(PROMPT_TOO_LONG_PHRASE);
        ObjectNode envelope = Json.object().put("type", "error");
        envelope.putObject("error")
                .put("type", type)
                .put("message", lacksPhrase ? PROMPT_TOO_LONG_PHRASE + ": " + message : message);
        return envelope;
    }
}
