package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.Signal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

final class MessagesWatch extends ReplyWatch {
    private String type = "";
    private Usage compaction = Usage.NONE;

    @Override
    protected Signal read(JsonCursor json) {
        type = "";
        json.members(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "usage" -> readCounts(json);
                case "message" -> json.member("usage", () -> readCounts(json));
                case "content" -> readOutput(json);
                case "error" -> type = json.isNull() ? type : "error";
                case "delta" ->
                    json.members(part -> {
                        if (!part.equals("type") && !part.equals("signature")) {
                            readOutput(json);
                        }
                    });
                default -> {}
            }
        });
        return switch (type) {
            case "content_block_start", "content_block_delta" -> Signal.CONTENT;
            case "message_delta" -> Signal.CLOSING;
            case "message_stop" -> Signal.TERMINAL;
            case "ping" -> Signal.PING;
            case "error" -> Signal.ERROR;
            default -> Signal.FRAMING;
        };
    }

    /** Among the counts is the list {@code iterations}. Its compactions are billed, but are left out of the totals. */
    @Override
    protected void readCounts(JsonCursor json) {
        if (json.isArray()) {
            List<Usage> steps = new ArrayList<>();
            json.items(() -> readIteration(json, steps));
            compaction = steps.stream().reduce(Usage::plus).orElse(compaction);
        } else {
            super.readCounts(json);
        }
    }

    private static void readIteration(JsonCursor json, List<Usage> compactions) {
        Map<String, Long> counts = new HashMap<>();
        boolean[] compacts = {false};
        json.members(name -> {
            compacts[0] |= name.equals("type") && json.text().equals("compaction");
            counts.put(name, json.count());
            json.members(inner -> counts.put(inner, json.count()));
        });
        if (compacts[0]) {
            compactions.add(usageOf(name -> counts.getOrDefault(name, 0L)));
        }
    }

    @Override
    protected Usage usage() {
        return usageOf(this::count).plus(compaction);
    }

    private static Usage usageOf(ToLongFunction<String> count) {
        long writtenLong = count.applyAsLong("ephemeral_1h_input_tokens");
        return new Usage(
                count.applyAsLong("input_tokens"),
                count.applyAsLong("output_tokens"),
                count.applyAsLong("cache_read_input_tokens"),
                count.applyAsLong("cache_creation_input_tokens") - writtenLong,
                writtenLong);
    }
}
