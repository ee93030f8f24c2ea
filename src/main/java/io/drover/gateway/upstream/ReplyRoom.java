package io.drover.gateway.upstream;

import io.drover.catalog.Settings;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.limits.ByteBudget;

/** One attempt's share of the memory for replies that must be held whole, so that many large ones cannot fill the heap. */
final class ReplyRoom {
    /** Nearly every reply is smaller, and one that has been paid for should not be lost to a crowd of large ones. */
    private static final long FREE_BYTES = 256 * 1024;

    private final ByteBudget all;
    private final Call call;
    private long held;

    ReplyRoom(ByteBudget all, Call call) {
        this.all = all;
        this.call = call;
    }

    /**
     * Keeps the most that it has been asked for until the reply has been sent.
     *
     * @throws CallFailure if there is no room
     */
    void need(long bytes) {
        long more = bytes - FREE_BYTES - held;
        if (more <= 0) {
            return;
        }
        Settings settings = call.snapshot().settings();
        if (!all.tryHold(
                more,
                Math.max(settings.bytesInFlightLimit(), settings.maxReplySize().toBytes()))) {
            throw Failure.OVERLOADED.because(
                    "Drover holds as many reply bytes as max-bytes-in-flight allows. Try again shortly.");
        }
        if (held == 0) {
            call.onClose(this::release);
        }
        held += more;
    }

    /** An attempt that failed has dropped its bytes, and the next may need the room. */
    void release() {
        all.release(held);
        held = 0;
    }
}
