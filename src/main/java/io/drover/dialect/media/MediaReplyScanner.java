package io.drover.dialect.media;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.OpenAiUsageShape;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.SseEvent;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Scans a reply of one of OpenAI's routes for media. Such a stream has typed events, of which one closes it, and some
 * servers then send {@code [DONE]}.
 */
public abstract class MediaReplyScanner extends ReplyScanner {

    private boolean isJson;
    private String type = "";
    private boolean failed;
    private boolean closed;

    @Override
    public void onHeaders(Function<String, @Nullable String> headers) {
        isJson = requireNonNullElse(headers.apply("content-type"), "").startsWith("application/json");
    }

    /** A server that cannot stream may ignore the request for a stream. */
    @Override
    public boolean isWholeReply() {
        return isJson;
    }

    @Override
    public StreamEventKind onEvent(SseEvent event) {
        return event.isDone() ? StreamEventKind.TERMINAL : super.onEvent(event);
    }

    @Override
    public boolean canEndWithoutTerminalEvent() {
        return closed;
    }

    @Override
    protected final StreamEventKind read(JsonCursor json) {
        type = "";
        json.forEachMember(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "error" -> failed |= !json.isNull();
                case "model" -> readModel(json);
                case "usage" -> readTokenCounts(json);
                default -> readMember(name, json);
            }
        });
        if (failed || type.equals("error")) {
            return StreamEventKind.ERROR;
        }
        StreamEventKind kind = onEventOf(type);
        closed |= kind == StreamEventKind.CLOSING;
        return kind;
    }

    /** Reads a member of an event or a whole reply that is particular to the route. */
    protected abstract void readMember(String name, JsonCursor json);

    /** Classifies an event that has been read. A whole reply has an empty type. */
    protected StreamEventKind onEventOf(String type) {
        return StreamEventKind.FRAMING;
    }

    @Override
    protected Usage usage() {
        return shape().usageOf(usageFields());
    }

    @Override
    protected UsageDetails.MediaTokens mediaTokens() {
        return shape().mediaTokensOf(usageFields());
    }

    /** OpenAI counts as in Responses, and most other servers as in Chat. */
    private OpenAiUsageShape shape() {
        return usageFields().count("input_tokens") + usageFields().count("output_tokens") > 0
                ? OpenAiUsageShape.RESPONSES
                : OpenAiUsageShape.CHAT;
    }
}
