package io.drover.dialect;

import io.drover.common.FailureKind;
import io.drover.conversation.Usage;
import io.drover.dialect.json.JsonCursor;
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

    private final Map<String, Long> tokenCounts = new HashMap<>();
    private long outputBytes;
    private long outputEvents;
    private long unreadBytes;
    private boolean hasAnswer;
    private String model = "";
    private @Nullable String storedId;

    public StreamEventKind onEvent(SseEvent event) {
        if (!event.hasData()) {
            return StreamEventKind.FILLER;
        }
        if (event.name().equals("error")) {
            return StreamEventKind.ERROR;
        }
        long before = outputBytes;
        try (JsonCursor json = event.cursor()) {
            StreamEventKind kind = read(json);
            outputEvents += outputBytes > before ? 1 : 0;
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
    public boolean onWholeReply(byte[] body) {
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
        if (!hasAnswer) {
            throw FailureKind.BAD_REPLY.because("Its reply holds no answer.");
        }
    }

    /** So many bytes of a whole reply have come. They stand for its output if it is never read. */
    public void onPartialBody(long bytes) {
        unreadBytes = bytes;
    }

    /** Whether the stream is complete if it ends here, although no event was terminal. */
    public boolean canEndWithoutTerminalEvent() {
        return false;
    }

    /** The provider's counts so far. */
    public Optional<Usage> reportedUsage() {
        return tokenCounts.isEmpty() ? Optional.empty() : Optional.of(usage());
    }

    /** Those of the output that were reasoning, under any dialect's name for them. */
    public long reasoningTokens() {
        return tokenCount("reasoning_tokens") + tokenCount("thinking_tokens") + tokenCount("thoughtsTokenCount");
    }

    /**
     * An estimate of the output that has come. Each event of a stream holds at least one token, however short its text.
     *
     * @param maxIfUnread bounds the estimate for a whole reply that could not be read, whose bytes are not all text
     */
    public long estimatedOutputTokens(long maxIfUnread) {
        return Math.max(
                Math.max(Usage.estimateTokens(outputBytes), outputEvents),
                Math.min(Usage.estimateTokens(unreadBytes), maxIfUnread));
    }

    /** The provider's name for the model that answers; empty if it has given none. */
    public String model() {
        return model;
    }

    /** What other models used within this reply. It is no part of {@link #reportedUsage}. */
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

    protected long tokenCount(String name) {
        return tokenCounts.getOrDefault(name, 0L);
    }

    /** Counts are running totals, so a later one replaces an earlier one. Their names are unique at any depth. */
    protected void readTokenCounts(JsonCursor json) {
        json.forEachMember(name -> {
            if (json.isNumber()) {
                tokenCounts.put(name, json.asCount());
            }
            readTokenCounts(json);
        });
    }

    /** Adds the text under the cursor to the output, and says whether there was any. */
    protected boolean readOutput(JsonCursor json) {
        if (json.isText()) {
            int bytes = json.textBytes();
            outputBytes += bytes;
            return bytes > 0;
        }
        boolean[] hasOutput = {false};
        json.forEachItem(() -> hasOutput[0] |= readOutput(json));
        json.forEachMember(
                name -> hasOutput[0] |= (json.isText() && isMediaMember(name)) ? readMedia(json) : readOutput(json));
        return hasOutput[0];
    }

    /** Notes that the reply has the member that makes it an answer. */
    protected void markAnswered() {
        hasAnswer = true;
    }

    /** Every event of a stream may name the model, and the first will do. */
    protected void readModel(JsonCursor json) {
        model = model.isEmpty() ? json.text() : model;
    }

    private static boolean isMediaMember(String name) {
        return name.equals("data") || name.equals("url") || name.equals("result");
    }

    /** An image or a sound in base64 has far fewer tokens than text of its length. */
    private boolean readMedia(JsonCursor json) {
        int bytes = json.textBytes();
        outputBytes += Math.min(bytes, TOKENS_PER_MEDIA_ITEM * Usage.BYTES_PER_TOKEN);
        return bytes > 0;
    }

    protected void setStoredId(String id) {
        storedId = id.isEmpty() ? null : id;
    }
}
