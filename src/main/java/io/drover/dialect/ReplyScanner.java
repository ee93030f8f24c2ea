package io.drover.dialect;

import io.drover.common.FailureKind;
import io.drover.conversation.Usage;
import io.drover.dialect.sse.SseEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Follows one provider's reply, whole or event by event, for its course and its token counts. It builds no tree. */
public abstract class ReplyScanner {
    private static final int TOKENS_PER_MEDIA_ITEM = 1500;

    private final Map<String, Long> counts = new HashMap<>();
    private long outputBytes;
    private long outputPieces;
    private long unreadBytes;
    private boolean answered;
    private String model = "";
    private @Nullable String storedId;

    public StreamEventKind see(SseEvent event) {
        if (!event.hasData()) {
            return StreamEventKind.FILLER;
        }
        if (event.name().equals("error")) {
            return StreamEventKind.ERROR;
        }
        long before = outputBytes;
        try (JsonCursor json = event.cursor()) {
            StreamEventKind kind = read(json);
            outputPieces += outputBytes > before ? 1 : 0;
            return kind;
        } catch (JacksonException e) {
            return StreamEventKind.FRAMING;
        }
    }

    /**
     * Whether a whole reply is an answer, and not an error under status 200.
     *
     * @throws CallFailure if it is neither
     */
    public boolean seeWhole(byte[] body) {
        StreamEventKind kind;
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            if (!json.isObject()) {
                throw FailureKind.BAD_REPLY.because("Its reply is not a JSON object.");
            }
            kind = read(json);
        } catch (JacksonException e) {
            throw FailureKind.BAD_REPLY.because("Its reply is cut short, or is not JSON.");
        }
        unreadBytes = 0;
        if (kind != StreamEventKind.ERROR) {
            requireAnswer();
        }
        return kind != StreamEventKind.ERROR;
    }

    /** @throws CallFailure unless the reply so far has had what every answer in its dialect has, even an empty one */
    public void requireAnswer() {
        if (!answered) {
            throw FailureKind.BAD_REPLY.because("Its reply holds no answer.");
        }
    }

    /** So many bytes of a whole reply have come. They stand for its output if it is never read. */
    public void seePart(long bytes) {
        unreadBytes = bytes;
    }

    /** Whether the stream is complete if it ends here, although no event was terminal. */
    public boolean mayEndHere() {
        return false;
    }

    /** The provider's counts so far. */
    public Optional<Usage> reported() {
        return counts.isEmpty() ? Optional.empty() : Optional.of(usage());
    }

    /** Those of the output that were reasoning, under any dialect's name for them. */
    public long reasoningTokens() {
        return count("reasoning_tokens") + count("thinking_tokens") + count("thoughtsTokenCount");
    }

    /**
     * An estimate of the output that has come. Each event of a stream holds at least one token, however short its text.
     *
     * @param mostIfUnread bounds the estimate for a whole reply that could not be read, whose bytes are not all text
     */
    public long estimatedOutputTokens(long mostIfUnread) {
        return Math.max(
                Math.max(Usage.estimateTokens(outputBytes), outputPieces),
                Math.min(Usage.estimateTokens(unreadBytes), mostIfUnread));
    }

    /** The provider's name for the model that answers; empty if it has given none. */
    public String model() {
        return model;
    }

    /** What other models used within this reply. It is no part of {@link #reported}. */
    public List<ModelUsage> extraUsage() {
        return List.of();
    }

    /** The id by which a later call can continue this reply at the provider. */
    public @Nullable String storedId() {
        return storedId;
    }

    /** Reads one event, or a whole reply. */
    protected abstract StreamEventKind read(JsonCursor json);

    protected abstract Usage usage();

    protected long count(String name) {
        return counts.getOrDefault(name, 0L);
    }

    /** Counts are running totals, so a later one replaces an earlier one. Their names are unique at any depth. */
    protected void readCounts(JsonCursor json) {
        json.members(name -> {
            if (json.isNumber()) {
                counts.put(name, json.count());
            }
            readCounts(json);
        });
    }

    /** Adds the text under the cursor to the output, and says whether there was any. */
    protected boolean readOutput(JsonCursor json) {
        if (json.isText()) {
            int bytes = json.textBytes();
            outputBytes += bytes;
            return bytes > 0;
        }
        boolean[] any = {false};
        json.items(() -> any[0] |= readOutput(json));
        json.members(name -> any[0] |= (json.isText() && isMedium(name)) ? readMedium(json) : readOutput(json));
        return any[0];
    }

    /** Notes that the reply has the member that makes it an answer. */
    protected void answered() {
        answered = true;
    }

    /** Every event of a stream may name the model, and the first will do. */
    protected void readModel(JsonCursor json) {
        model = model.isEmpty() ? json.text() : model;
    }

    private static boolean isMedium(String name) {
        return name.equals("data") || name.equals("url") || name.equals("result");
    }

    /** An image or a sound in base64 has far fewer tokens than text of its length. */
    private boolean readMedium(JsonCursor json) {
        int bytes = json.textBytes();
        outputBytes += Math.min(bytes, TOKENS_PER_MEDIA_ITEM * Usage.BYTES_PER_TOKEN);
        return bytes > 0;
    }

    protected void storedAs(String id) {
        storedId = id.isEmpty() ? null : id;
    }
}
