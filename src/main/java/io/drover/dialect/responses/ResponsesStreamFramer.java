package io.drover.dialect.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Frames a Responses stream. Heartbeats are events, because Codex ignores comments, and the SDK throws on any event
 * before {@code response.created}. If a heartbeat or an error is needed before a provider has answered, this class
 * sends that opening event itself and later omits the provider's.
 */
final class ResponsesStreamFramer implements StreamFramer {
    private final String model;
    private @Nullable ObjectNode response;
    private @Nullable SseEvent lastEvent;
    private @Nullable String announcedId;
    private long sequence;

    ResponsesStreamFramer(String model) {
        this.model = model;
    }

    @Override
    public byte[] frame(SseEvent event) {
        if (!event.hasData()) {
            return event.raw();
        }
        // Only the first event of a provider's stream can be the opening event.
        JsonNode first = lastEvent == null ? event.dataAsTree() : Json.MAPPER.missingNode();
        lastEvent = event;
        if (Json.text(first, "type").equals("response.created")
                && first.path("response") instanceof ObjectNode opened) {
            boolean repeated = response != null;
            response = opened;
            return repeated ? NO_BYTES : event.raw();
        }
        return event.raw();
    }

    @Override
    public byte[] heartbeat() {
        return (openingEventIfNeeded() + formatEvent("keepalive", null)).getBytes(UTF_8);
    }

    /**
     * Sends {@code response.failed}. A plain {@code error} event would satisfy the SDK, but Codex would lose its
     * message.
     */
    @Override
    public byte[] failure(CallFailure failure) {
        String opening = openingEventIfNeeded();
        boolean rateLimited = failure.kind().status() == 429;
        String code = rateLimited
                ? "rate_limit_exceeded"
                : failure.kind() == FailureKind.PROMPT_TOO_LONG
                        ? "context_length_exceeded"
                        : failure.kind().status() < 500 ? "invalid_prompt" : "server_error";
        String retryHint = rateLimited
                ? " Please try again in " + failure.retryAfterSeconds().orElse(1) + "s."
                : "";
        ObjectNode failed = currentResponse().put("status", "failed");
        failed.putObject("error").put("code", code).put("message", failure.getMessage() + retryHint);
        return (opening + formatEvent("response.failed", failed)).getBytes(UTF_8);
    }

    @Override
    public @Nullable String announcedId() {
        return announcedId;
    }

    private String openingEventIfNeeded() {
        return response == null && lastEvent == null ? formatEvent("response.created", currentResponse()) : "";
    }

    private ObjectNode currentResponse() {
        if (response == null) {
            announcedId = Ids.next("resp" + ReasoningEnvelope.GENERATED_ID_MARKER);
            response = Json.object()
                    .put("id", announcedId)
                    .put("object", "response")
                    .put("created_at", Instant.now().getEpochSecond())
                    .put("status", "in_progress")
                    .put("model", model);
            response.putArray("output");
        }
        return response;
    }

    private String formatEvent(String type, @Nullable ObjectNode subject) {
        if (lastEvent != null) {
            sequence = Math.max(
                    sequence, lastEvent.dataAsTree().path("sequence_number").asLong(-1) + 1);
        }
        ObjectNode event = Json.object().put("type", type).put("sequence_number", sequence++);
        if (subject != null) {
            event.set("response", subject);
        }
        return new String(SseEvent.of(type, Json.toBytes(event)).raw(), UTF_8);
    }
}
