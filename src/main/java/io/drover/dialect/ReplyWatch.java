package io.drover.dialect;

import io.drover.conversation.Failure;
import io.drover.conversation.Usage;
import io.drover.dialect.sse.SseEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Follows one provider's reply, whole or event by event, for its course and its token counts. It builds no tree. */
public abstract class ReplyWatch {
    private final Map<String, Long> counts = new HashMap<>();
    private long outputBytes;
    private @Nullable String storedId;

    public Signal see(SseEvent event) {
        if (!event.hasData()) {
            return Signal.FILLER;
        }
        if (event.name().equals("error")) {
            return Signal.ERROR;
        }
        try (JsonCursor json = event.cursor()) {
            return read(json);
        } catch (JacksonException e) {
            return Signal.FRAMING;
        }
    }

    /**
     * Whether a whole reply is an answer, and not an error under status 200.
     *
     * @throws CallFailure if it is neither
     */
    public boolean seeWhole(byte[] body) {
        outputBytes = 0;
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            if (json.isObject()) {
                return read(json) != Signal.ERROR;
            }
        } catch (JacksonException e) {
            throw Failure.BAD_REPLY.because("Its reply is not JSON.");
        }
        throw Failure.BAD_REPLY.because("Its reply is not a JSON object.");
    }

    /** So many bytes of a whole reply have come. They stand for its output if it is never read. */
    public void seePart(long bytes) {
        outputBytes = bytes;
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

    public long estimatedOutputTokens() {
        return Usage.estimateTokens(outputBytes);
    }

    /** The id by which a later call can continue this reply at the provider. */
    public @Nullable String storedId() {
        return storedId;
    }

    /** Reads one event, or a whole reply. */
    protected abstract Signal read(JsonCursor json);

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
        int bytes = json.textBytes();
        outputBytes += bytes;
        return bytes > 0;
    }

    protected void storedAs(String id) {
        storedId = id.isEmpty() ? null : id;
    }
}
