package io.drover.dialect.replytext;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.spi.TextFilter;
import io.drover.spi.TextKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Passes each text of one reply through a filter of its own. The same reply always opens its filters in the same order, and an
 * empty text opens none. A reply or an event in which nothing changes keeps its bytes.
 */
public final class ReplyTexts {

    private static final String SEQUENCE = "sequence_number";

    private final TextLocator locator;
    private final TextEditor editor;
    private int addedEvents;
    private long nextSequence;

    private ReplyTexts(Endpoint endpoint, Function<TextKind, TextFilter> filters) {
        this.locator = locatorOf(endpoint);
        this.editor = new TextEditor(filters, locator.repeatsTexts());
    }

    /** Returns whether a model or a tool writes text in the operation's replies. */
    public static boolean hasTexts(Operation operation) {
        return operation.isGenerative()
                || operation == Operation.COMPLETE
                || operation == Operation.CALL_TOOL
                || isTranscript(operation);
    }

    /** Returns the same array if no text was changed. */
    public static byte[] filterWhole(Endpoint endpoint, byte[] reply, Function<TextKind, TextFilter> filters) {
        return hasTexts(endpoint.operation()) ? new ReplyTexts(endpoint, filters).filterWhole(reply) : reply;
    }

    /** Begins a stream, whose events go to {@link #next} and whose ending goes to {@link #end}. */
    public static ReplyTexts stream(Endpoint endpoint, Function<TextKind, TextFilter> filters) {
        return new ReplyTexts(endpoint, hasTexts(endpoint.operation()) ? filters : kind -> piece -> piece);
    }

    /** Returns the events to send in place of these. Text that a filter held back may come in an event of its own. */
    public List<SseEvent> next(List<SseEvent> events) {
        List<SseEvent> filtered = new ArrayList<>(events.size());
        events.forEach(event -> filterEvent(event, filtered));
        return filtered;
    }

    /** Does the same for the events that complete the stream. No text is held back afterwards. */
    public List<SseEvent> end(List<SseEvent> ending) {
        List<SseEvent> filtered = next(ending);
        editor.beginEvent("");
        editor.finishAll();
        addHeldText(filtered);
        return filtered;
    }

    /** Returns the memory that the stream's texts take, which includes all that filters hold back. */
    public long retainedBytes() {
        return editor.retainedBytes();
    }

    private byte[] filterWhole(byte[] reply) {
        String body = new String(reply, UTF_8);
        if (!(JsonTrees.parseOrMissing(body) instanceof ObjectNode tree)) {
            // A transcript may be plain text, or subtitles.
            String filtered = editor.filter(body, TextForm.MESSAGE);
            return filtered.equals(body) ? reply : filtered.getBytes(UTF_8);
        }
        locator.inWhole(tree, editor);
        return editor.isAnyChanged() ? Json.toBytes(tree) : reply;
    }

    private void filterEvent(SseEvent event, List<SseEvent> filtered) {
        editor.beginEvent(event.name());
        if (!event.hasData() || !(event.dataAsTree() instanceof ObjectNode tree)) {
            if (event.isDone()) {
                editor.finishAll();
                addHeldText(filtered);
            }
            filtered.add(event);
            return;
        }
        JsonNode original = tree.deepCopy();
        locator.inEvent(tree, editor);
        addHeldText(filtered);
        if (tree.path(SEQUENCE).isInt()) {
            int sequence = tree.path(SEQUENCE).intValue() + addedEvents;
            tree.put(SEQUENCE, sequence);
            nextSequence = sequence + 1L;
        }
        filtered.add(tree.equals(original) ? event : SseEvent.of(event.name(), Json.toBytes(tree)));
    }

    /** Responses numbers its events, so each one that is added moves the numbers of those after it. */
    private void addHeldText(List<SseEvent> filtered) {
        for (TextEditor.AddedEvent added : editor.takeAddedEvents()) {
            if (added.data().has(SEQUENCE)) {
                added.data().put(SEQUENCE, nextSequence++);
                addedEvents++;
            }
            filtered.add(SseEvent.of(added.name(), Json.toBytes(added.data())));
        }
    }

    private static TextLocator locatorOf(Endpoint endpoint) {
        if (isTranscript(endpoint.operation())) {
            return new TranscriptTextLocator();
        }
        if (endpoint.operation() == Operation.CALL_TOOL) {
            return new ToolResultTextLocator();
        }
        return switch (endpoint.dialect()) {
            case CHAT -> new ChatTextLocator();
            case RESPONSES -> new ResponsesTextLocator();
            case MESSAGES -> new MessagesTextLocator();
            case GEMINI -> new GeminiTextLocator();
            case CONVERSE -> new ConverseTextLocator();
        };
    }

    private static boolean isTranscript(Operation operation) {
        return operation == Operation.TRANSCRIBE || operation == Operation.TRANSLATE_AUDIO;
    }
}
