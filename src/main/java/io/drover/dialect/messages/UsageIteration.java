package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import java.util.HashMap;
import java.util.Map;

/** One entry of {@code usage.iterations}: one run of a model within a reply. */
record UsageIteration(String type, String model, Usage usage) {

    static UsageIteration read(JsonCursor json) {
        Map<String, String> texts = new HashMap<>();
        Map<String, Long> counts = new HashMap<>();
        json.members(name -> {
            texts.put(name, json.text());
            counts.put(name, json.count());
            json.members(inner -> counts.put(inner, json.count()));
        });
        return new UsageIteration(
                texts.getOrDefault("type", ""),
                texts.getOrDefault("model", ""),
                MessagesReplyScanner.usageOf(name -> counts.getOrDefault(name, 0L)));
    }

    boolean is(String wanted) {
        return type.equals(wanted);
    }
}
