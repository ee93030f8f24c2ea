package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.json.JsonCursor;
import java.util.HashMap;
import java.util.Map;

/** One entry of {@code usage.iterations}, which describes one run of a model within a reply. */
record MessagesUsageIteration(String type, String model, Usage usage) {

    static MessagesUsageIteration read(JsonCursor json) {
        Map<String, String> texts = new HashMap<>();
        Map<String, Long> counts = new HashMap<>();
        json.forEachMember(name -> {
            texts.put(name, json.text());
            counts.put(name, json.asCount());
            json.forEachMember(inner -> counts.put(inner, json.asCount()));
        });
        return new MessagesUsageIteration(
                texts.getOrDefault("type", ""),
                texts.getOrDefault("model", ""),
                MessagesReplyScanner.usageOf(name -> counts.getOrDefault(name, 0L)));
    }

    boolean hasType(String wanted) {
        return type.equals(wanted);
    }
}
