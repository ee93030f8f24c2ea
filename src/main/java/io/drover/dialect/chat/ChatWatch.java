package io.drover.dialect.chat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.Signal;
import io.drover.dialect.sse.SseEvent;
import java.util.EnumSet;
import java.util.Set;

final class ChatWatch extends ReplyWatch {
    private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);

    private final Set<Signal> seen = EnumSet.noneOf(Signal.class);
    private boolean hasChoices;

    @Override
    public Signal see(SseEvent event) {
        return event.dataStartsWith(DONE) ? Signal.TERMINAL : super.see(event);
    }

    @Override
    protected Signal read(JsonCursor json) {
        seen.clear();
        hasChoices = false;
        json.members(name -> {
            switch (name) {
                case "choices" -> json.items(() -> readChoice(json));
                case "data" -> json.items(this::answered);
                case "model" -> readModel(json);
                case "usage" -> {
                    note(Signal.USAGE, json.isObject());
                    readCounts(json);
                }
                case "error" -> note(Signal.ERROR, !json.isNull());
                default -> {}
            }
        });
        if (seen.contains(Signal.ERROR)) {
            return Signal.ERROR;
        }
        if (seen.contains(Signal.CLOSING)) {
            return Signal.CLOSING;
        }
        if (seen.contains(Signal.CONTENT)) {
            return Signal.CONTENT;
        }
        return seen.contains(Signal.USAGE) && !hasChoices ? Signal.USAGE : Signal.FRAMING;
    }

    private void readChoice(JsonCursor json) {
        hasChoices = true;
        answered();
        json.members(name -> {
            switch (name) {
                case "delta", "message" ->
                    json.members(part -> note(Signal.CONTENT, !part.equals("role") && readOutput(json)));
                case "finish_reason" -> {
                    String reason = json.text();
                    note(Signal.CLOSING, !reason.isEmpty());
                    note(Signal.ERROR, reason.equals("error") || reason.equals("insufficient_system_resource"));
                }
                default -> {}
            }
        });
    }

    private void note(Signal signal, boolean present) {
        if (present) {
            seen.add(signal);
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
