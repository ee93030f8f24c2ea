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

/** A copy of one reply on its way to the caller, for the cache. It gives up where the copy would not fit. */
final class CacheEntryRecorder {

    private final Call call;
    private final MemoryBudget replies;
    private final MemoryBudget.Hold hold;
    private final ParseMemoryBudget trees;
    private final long largest;
    private final ByteAccumulator events = new ByteAccumulator();
    private final ReplyAccumulator accumulator;
    private boolean givenUp;
    private @Nullable CachedReply complete;

    CacheEntryRecorder(Call call, MemoryBudget replies, ParseMemoryBudget trees, long largest) {
        this.call = call;
        this.replies = replies;
        this.hold = replies.open(call.caller().keyId());
        this.trees = trees;
        this.largest = largest;
        this.accumulator = ReplyAccumulator.withoutContent(call.endpoint().dialect());
    }

    /** Once the call has its reply. */
    void begin() {
        if (call.response().reply() instanceof Reply.Streamed stream) {
            call.response()
                    .replaceReply(new Reply.Streamed(
                            stream.events().doOnNext(this::keep),
                            () -> ended(stream.ending().get())));
        } else if (call.response().reply() instanceof Reply.Whole whole
                && whole.body().length <= largest
                && call.attempts().winner() != null) {
            boolean cutShort = call.endpoint().operation() == Operation.GENERATE && isCutShort(whole.body());
            complete = cutShort ? null : entryOf(whole.body(), new byte[0]);
        }
    }

    /** Absent unless the reply was complete. */
    @Nullable
    CachedReply finish() {
        giveUp();
        return call.response().failure() == null ? complete : null;
    }

    private void keep(List<SseEvent> more) {
        if (canKeep(more)) {
            more.forEach(event -> events.add(ByteBuffer.wrap(event.raw())));
        } else {
            giveUp();
        }
    }

    /** A copy for the cache leaves half of the key's share to the replies that callers are waiting for. */
    private boolean canKeep(List<SseEvent> more) {
        long size = events.size() + SseEvent.sizeOf(more);
        return !givenUp
                && size <= largest
                && !replies.isShortOf(call.caller().keyId(), replies.bounds().perKeyBytes() / 2)
                && hold.tryResize(size + accumulator.retainedBytes(), 0)
                && canRead(more);
    }

    /** A reply that cannot be read is still its caller's to judge. */
    private boolean canRead(List<SseEvent> more) {
        try {
            return trees.unpacking(more, () -> {
                accumulator.onEvents(more);
                return true;
            });
        } catch (CallFailure unreadable) {
            return false;
        }
    }

    private List<SseEvent> ended(List<SseEvent> ending) {
        if (canKeep(ending) && !accumulator.isTruncated()) {
            byte[] body = events.take();
            ending.forEach(event -> events.add(ByteBuffer.wrap(event.raw())));
            complete = entryOf(body, events.take());
        }
        return ending;
    }

    private void giveUp() {
        givenUp = true;
        events.clear();
        hold.close();
    }

    private CachedReply entryOf(byte[] body, byte[] ending) {
        return new CachedReply(
                requireNonNull(call.response().origin()), call.response().task(), body, ending);
    }

    private boolean isCutShort(byte[] reply) {
        try {
            ParseMemoryBudget.Hold room = trees.hold(reply);
            try (room) {
                return ReplyAccumulator.ofWholeReply(call.endpoint().dialect(), reply)
                        .isTruncated();
            }
        } catch (CallFailure unreadable) {
            return true;
        }
    }
}
