package io.drover.dialect.chat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.SseEvent;
import java.util.EnumSet;
import java.util.Set;

/** Scans a Chat or embeddings reply for its progress and its token counts. */
final class ChatReplyScanner extends ReplyScanner {
    private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);

    private final Set<StreamEventKind> seenKinds = EnumSet.noneOf(StreamEventKind.class);
    private boolean hasChoices;

    @Override
    public StreamEventKind onEvent(SseEvent event) {
        return event.dataStartsWith(DONE) ? StreamEventKind.TERMINAL : super.onEvent(event);
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        seenKinds.clear();
        hasChoices = false;
        json.forEachMember(name -> {
            switch (name) {
                case "choices" -> json.forEachItem(() -> readChoice(json));
                case "data" -> json.forEachItem(this::markAnswered);
                case "model" -> readModel(json);
                case "usage" -> {
                    addKindIf(StreamEventKind.USAGE, json.isObject());
                    readTokenCounts(json);
                }
                case "error" -> addKindIf(StreamEventKind.ERROR, !json.isNull());
                default -> {}
            }
        });
        if (seenKinds.contains(StreamEventKind.ERROR)) {
            return StreamEventKind.ERROR;
        }
        if (seenKinds.contains(StreamEventKind.CLOSING)) {
            return StreamEventKind.CLOSING;
        }
        if (seenKinds.contains(StreamEventKind.CONTENT)) {
            return StreamEventKind.CONTENT;
        }
        return seenKinds.contains(StreamEventKind.USAGE) && !hasChoices
                ? StreamEventKind.USAGE
                : StreamEventKind.FRAMING;
    }

    private void readChoice(JsonCursor json) {
        hasChoices = true;
        markAnswered();
        json.forEachMember(name -> {
            switch (name) {
                case "delta", "message" ->
                    json.forEachMember(
                            part -> addKindIf(StreamEventKind.CONTENT, !part.equals("role") && readOutput(json)));
                case "finish_reason" -> {
                    String reason = json.text();
                    addKindIf(StreamEventKind.CLOSING, !reason.isEmpty());
                    addKindIf(
                            StreamEventKind.ERROR,
                            reason.equals("error") || reason.equals("insufficient_system_resource"));
                }
                default -> {}
            }
        });
    }

    private void addKindIf(StreamEventKind kind, boolean present) {
        if (present) {
            seenKinds.add(kind);
        }
    }

    @Override
    protected Usage usage() {
        long prompt = tokenCount("prompt_tokens");
        long read = Math.max(tokenCount("cached_tokens"), tokenCount("prompt_cache_hit_tokens"));
        long written = tokenCount("cache_write_tokens");
        long writtenLong = tokenCount("ttl_12h_tokens");
        // Some compatible servers count reasoning tokens only in the total.
        long output = Math.max(tokenCount("completion_tokens"), prompt == 0 ? 0 : tokenCount("total_tokens") - prompt);
        return new Usage(prompt - read - written, output, read, written - writtenLong, writtenLong);
    }
}
