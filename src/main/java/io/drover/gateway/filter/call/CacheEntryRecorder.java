package io.drover.gateway.filter.call;

import io.drover.cache.CachedReply;
import io.drover.common.CallFailure;
import io.drover.common.Operation;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.translation.ReplyAccumulator;
import io.drover.gateway.body.ByteAccumulator;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.gateway.reply.StreamWriter;
import io.drover.limits.MemoryBudget;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A copy of one reply on its way to the caller, for the cache. It gives up where the copy would not fit. */
final class CacheEntryRecorder {
    private static final List<String> KEPT_HEADERS =
            List.of(Call.MODEL_HEADER, Call.PROVIDER_HEADER, Call.TASK_HEADER, "x-drover-dropped");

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
        this.hold = replies.open(call.key().id());
        this.trees = trees;
        this.largest = largest;
        this.accumulator = ReplyAccumulator.withoutContent(call.endpoint().dialect());
    }

    /** Once the call has its reply. */
    void begin() {
        if (call.reply() instanceof Reply.Streamed stream) {
            call.reply(new Reply.Streamed(
                    stream.events().doOnNext(this::keep),
                    () -> ended(stream.ending().get())));
        } else if (call.reply() instanceof Reply.Whole whole
                && whole.body().length <= largest
                && call.winner() != null) {
            boolean cutShort = call.endpoint().operation() == Operation.GENERATE && isCutShort(whole.body());
            complete = cutShort ? null : new CachedReply(headers(), whole.body(), new byte[0]);
        }
    }

    /** Absent unless the reply was complete. */
    @Nullable
    CachedReply finish() {
        giveUp();
        return call.failure() == null ? complete : null;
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
        long size = events.size() + StreamWriter.sizeOf(more);
        return !givenUp
                && size <= largest
                && !replies.isShortOf(call.key().id(), replies.bounds().perKeyBytes() / 2)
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
            complete = new CachedReply(headers(), body, events.take());
        }
        return ending;
    }

    private void giveUp() {
        givenUp = true;
        events.clear();
        hold.close();
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>(call.replyHeaders());
        headers.keySet().retainAll(KEPT_HEADERS);
        return headers;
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
