package io.drover.dialect.chat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.sse.SseEvent;
import java.util.EnumSet;
import java.util.Set;

final class ChatReplyScanner extends ReplyScanner {
    private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);

    private final Set<StreamEventKind> seen = EnumSet.noneOf(StreamEventKind.class);
    private boolean hasChoices;

    @Override
    public StreamEventKind see(SseEvent event) {
        return event.dataStartsWith(DONE) ? StreamEventKind.TERMINAL : super.see(event);
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        seen.clear();
        hasChoices = false;
        json.members(name -> {
            switch (name) {
                case "choices" -> json.items(() -> readChoice(json));
                case "data" -> json.items(this::answered);
                case "model" -> readModel(json);
                case "usage" -> {
                    note(StreamEventKind.USAGE, json.isObject());
                    readCounts(json);
                }
                case "error" -> note(StreamEventKind.ERROR, !json.isNull());
                default -> {}
            }
        });
        if (seen.contains(StreamEventKind.ERROR)) {
            return StreamEventKind.ERROR;
        }
        if (seen.contains(StreamEventKind.CLOSING)) {
            return StreamEventKind.CLOSING;
        }
        if (seen.contains(StreamEventKind.CONTENT)) {
            return StreamEventKind.CONTENT;
        }
        return seen.contains(StreamEventKind.USAGE) && !hasChoices ? StreamEventKind.USAGE : StreamEventKind.FRAMING;
    }

    private void readChoice(JsonCursor json) {
        hasChoices = true;
        answered();
        json.members(name -> {
            switch (name) {
                case "delta", "message" ->
                    json.members(part -> note(StreamEventKind.CONTENT, !part.equals("role") && readOutput(json)));
                case "finish_reason" -> {
                    String reason = json.text();
                    note(StreamEventKind.CLOSING, !reason.isEmpty());
                    note(
                            StreamEventKind.ERROR,
                            reason.equals("error") || reason.equals("insufficient_system_resource"));
                }
                default -> {}
            }
        });
    }

    private void note(StreamEventKind kind, boolean present) {
        if (present) {
            seen.add(kind);
        }
    }

    @Override
    protected Usage usage() {
        long prompt = count("prompt_tokens");
        long read = Math.max(count("cached_tokens"), count("prompt_cache_hit_tokens"));
        long written = count("cache_write_tokens");
        long writtenLong = count("ttl_12h_tokens");
        // Some compatible servers count reasoning in the total alone.
        long output = Math.max(count("completion_tokens"), prompt == 0 ? 0 : count("total_tokens") - prompt);
        return new Usage(prompt - read - written, output, read, written - writtenLong, writtenLong);
    }
}
