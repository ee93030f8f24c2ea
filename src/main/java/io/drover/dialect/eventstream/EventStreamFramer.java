package io.drover.dialect.eventstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.SseEvent;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import tools.jackson.core.JacksonException;

/** Frames a caller's stream as Bedrock does. It reverses what {@link EventStreamReader} does to a provider's stream. */
public enum EventStreamFramer implements StreamFramer {
    /** An event's only member becomes a frame, whose type is the member's name. */
    CONVERSE {
        @Override
        byte[] frameData(SseEvent event) {
            ByteArrayOutputStream frames = new ByteArrayOutputStream();
            try (JsonCursor json = event.cursor()) {
                json.forEachMember(type -> frames.writeBytes(
                        FrameWriter.event(type, json.rawValue().getBytes(UTF_8))));
            } catch (JacksonException notJson) {
                return NO_BYTES;
            }
            return frames.toByteArray();
        }
    },

    /** Each event of Messages is wrapped in a chunk. */
    INVOKE_MODEL {
        @Override
        byte[] frameData(SseEvent event) {
            String base64 = Base64.getEncoder().encodeToString(event.data().getBytes(UTF_8));
            return FrameWriter.event("chunk", ("{\"bytes\":\"" + base64 + "\"}").getBytes(UTF_8));
        }
    };

    abstract byte[] frameData(SseEvent event);

    @Override
    public String contentType() {
        return EventStreamReader.CONTENT_TYPE;
    }

    @Override
    public byte[] frame(SseEvent event) {
        return event.hasData() ? frameData(event) : NO_BYTES;
    }

    /** The format has no comments, but AWS's SDKs pass over an event of a type that they do not know. */
    @Override
    public byte[] heartbeat() {
        return FrameWriter.event("ping", "{}".getBytes(UTF_8));
    }

    @Override
    public byte[] failure(CallFailure failure) {
        return FrameWriter.exception(
                BedrockExceptions.nameInStream(failure), Json.toBytes(BedrockExceptions.bodyOf(failure)));
    }
}
