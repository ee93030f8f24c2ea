package io.drover.dialect.fold;

import io.drover.common.Dialect;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the whole reply that a stream amounts to. It works on the dialect's own JSON and not through the neutral
 * model, so that ids, hosted tools and unknown members stay, and a stream that was cut gets no finish reason.
 */
public abstract sealed class StreamFolder
        permits ChatStreamFolder,
                ResponsesStreamFolder,
                MessagesStreamFolder,
                GeminiStreamFolder,
                ConverseStreamFolder {

    /** Folds the events, which need not be a complete stream. */
    public static ObjectNode fold(Dialect dialect, List<SseEvent> events) {
        StreamFolder folder = switch (dialect) {
            case CHAT -> new ChatStreamFolder();
            case RESPONSES -> new ResponsesStreamFolder();
            case MESSAGES -> new MessagesStreamFolder();
            case GEMINI -> new GeminiStreamFolder();
            case CONVERSE -> new ConverseStreamFolder();
        };
        for (SseEvent event : events) {
            if (event.hasData() && event.dataAsTree() instanceof ObjectNode data) {
                folder.add(data);
            }
        }
        return folder.finish();
    }

    /** Takes the next event, and may change it or keep parts of it. */
    abstract void add(ObjectNode event);

    abstract ObjectNode finish();
}
