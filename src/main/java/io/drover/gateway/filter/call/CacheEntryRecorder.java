package io.drover.gateway.filter.call;

import static java.util.Objects.requireNonNull;

import io.drover.cache.CachedReply;
import io.drover.common.CallFailure;
import io.drover.common.Operation;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.translation.ReplyAccumulator;
import io.drover.gateway.body.ByteAccumulator;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies one reply for the cache while it is sent to the caller. The copy is abandoned if it does not fit in memory.
 */
final class CacheEntryRecorder {

    private final Call call;
    private final MemoryBudget replyMemory;
    private final MemoryBudget.Hold hold;
    private final ParseMemoryBudget parseMemory;
    private final long maxBytes;
    private final ByteAccumulator events = new ByteAccumulator();
    private final ReplyAccumulator accumulator;
    private boolean abandoned;
    private @Nullable CachedReply entry;

    CacheEntryRecorder(Call call, MemoryBudget replyMemory, ParseMemoryBudget parseMemory, long maxBytes) {
        this.call = call;
        this.replyMemory = replyMemory;
        this.hold = replyMemory.open(call.caller().keyId());
        this.parseMemory = parseMemory;
        this.maxBytes = maxBytes;
        this.accumulator = ReplyAccumulator.withoutContent(call.endpoint().dialect());
    }

    /** Starts to copy the reply, which the call must already have. */
    void start() {
        if (call.response().reply() instanceof Reply.Streamed stream) {
            call.response()
                    .replaceReply(new Reply.Streamed(
                            stream.events().doOnNext(this::copyEvents),
                            () -> onEnding(stream.ending().get())));
        } else if (call.response().reply() instanceof Reply.Whole whole
                && whole.body().length <= maxBytes
                && call.attempts().winner() != null) {
            boolean cacheable = call.endpoint().operation() != Operation.GENERATE || isCompleteAnswer(whole.body());
            entry = cacheable ? entryOf(whole.body(), new byte[0]) : null;
        }
    }

    /** Releases the memory and returns the cache entry, or null if the reply was not complete or not copied. */
    @Nullable
    CachedReply finish() {
        abandon();
        return call.response().failure() == null ? entry : null;
    }

    private void copyEvents(List<SseEvent> group) {
        if (tryAccept(group)) {
            group.forEach(event -> events.add(ByteBuffer.wrap(event.raw())));
        } else {
            abandon();
        }
    }

    /** A copy for the cache leaves half of the key's share to the replies that callers are waiting for. */
    private boolean tryAccept(List<SseEvent> group) {
        long size = events.size() + SseEvent.sizeOf(group);
        return !abandoned
                && size <= maxBytes
                && !replyMemory.isShortOf(
                        call.caller().keyId(), replyMemory.bounds().perKeyBytes() / 2)
                && hold.tryResize(size + accumulator.retainedBytes(), 0)
                && tryParse(group);
    }

    /** A reply that cannot be parsed is not cached, but is still sent to the caller. */
    private boolean tryParse(List<SseEvent> group) {
        try {
            return parseMemory.withMemoryForEvents(group, () -> {
                accumulator.onEvents(group);
                return true;
            });
        } catch (CallFailure unreadable) {
            return false;
        }
    }

    private List<SseEvent> onEnding(List<SseEvent> ending) {
        if (tryAccept(ending) && accumulator.isCompleteAnswer()) {
            byte[] body = events.take();
            ending.forEach(event -> events.add(ByteBuffer.wrap(event.raw())));
            entry = entryOf(body, events.take());
        }
        return ending;
    }

    private void abandon() {
        abandoned = true;
        events.clear();
        hold.close();
    }

    private CachedReply entryOf(byte[] body, byte[] ending) {
        return new CachedReply(
                requireNonNull(call.response().attribution()), call.response().task(), body, ending);
    }

    /** A program asks again after an empty or truncated reply, and must not get the same one back. */
    private boolean isCompleteAnswer(byte[] reply) {
        try {
            ParseMemoryBudget.Hold memory = parseMemory.reserveFor(reply);
            try (memory) {
                return ReplyAccumulator.ofWholeReply(call.endpoint().dialect(), reply)
                        .isCompleteAnswer();
            }
        } catch (CallFailure unreadable) {
            return false;
        }
    }
}
