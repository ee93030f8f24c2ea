package io.drover.gateway.socket.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.SseEvent;
import io.drover.limits.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;

/** Collects a turn's output items from its events, and adds the turn to the history at its terminal event. */
final class TurnOutputCollector {

    private final SocketTurn turn;
    private final MemoryBudget.Hold hold;
    private final List<byte[]> items = new ArrayList<>();

    private long heldBytes;
    private boolean abandoned;
    private String type = "";
    private String responseId = "";

    TurnOutputCollector(SocketTurn turn, MemoryBudget.Hold hold) {
        this.turn = turn;
        this.hold = hold;
    }

    void onEvent(SseEvent event) {
        if (abandoned || event.name().endsWith(".delta")) {
            return;
        }
        try {
            type = "";
            forEachValue(event, "type", json -> type = json.text());
            switch (type) {
                case "response.output_item.done" -> forEachValue(event, "item", this::addItem);
                case "response.completed", "response.incomplete" -> onEnd(event);
                default -> {}
            }
        } catch (JacksonException unreadable) {
            close();
        }
    }

    /** Releases the items. If the turn has not ended yet, it will not be remembered. */
    void close() {
        abandoned = true;
        items.clear();
        hold.close();
    }

    private void onEnd(SseEvent event) {
        forEachValue(event, "response/id", json -> responseId = json.text());
        // Some servers list the items only here, and others leave them out here.
        if (items.isEmpty()) {
            forEachValue(event, "response/output/*", this::addItem);
        }
        if (!abandoned) {
            turn.remember(responseId, items);
        }
        close();
    }

    private void addItem(JsonCursor json) {
        if (!abandoned && json.isObject()) {
            byte[] item = json.rawValue().getBytes(UTF_8);
            items.add(item);
            heldBytes += item.length;
            if (!hold.tryResize(heldBytes, 0)) {
                close();
            }
        }
    }

    private static void forEachValue(SseEvent event, String path, Consumer<JsonCursor> visitor) {
        try (JsonCursor json = event.cursor()) {
            json.forEachAt(path, () -> visitor.accept(json));
        }
    }
}
