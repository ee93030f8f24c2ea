package io.drover.gateway.upstream;

import io.drover.gateway.call.Call;
import io.drover.limits.ByteBudget;

/** One attempt's share of the memory for replies that must be held whole, so that many large ones cannot fill the heap. */
final class ReplyRoom {
    /** Nearly every reply is smaller, and one that has been paid for should not be lost to a crowd of large ones. */
    private static final long FREE_BYTES = 256 * 1024;

    private final ByteBudget all;
    private final Call call;
    private final ByteBudget.Hold hold;
    private long held;

    ReplyRoom(ByteBudget all, Call call) {
        this.all = all;
        this.call = call;
        this.hold = all.open(call.key().id());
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
        if (!hold.tryResize(held + more, 0)) {
            throw all.refusal();
        }
        if (held == 0) {
            call.onRelease(this::release);
        }
        held += more;
    }

    /** An attempt that failed has dropped its bytes, and the next may need the room. */
    void release() {
        hold.close();
    }
}
