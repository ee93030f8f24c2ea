package io.drover.gateway;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.dialect.Json;
import io.drover.limits.ByteBudget;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Bounds the heap that large requests take while they are unpacked into trees, which is many times their size. */
@Component
public final class TreeRoom {
    /** Room for one request, until it is closed. Closing it again does nothing. */
    public final class Hold implements AutoCloseable {
        private long bytes;

        private Hold(long bytes) {
            this.bytes = bytes;
        }

        /** Once the tree is gone, and only what was made from it is left. */
        void shrinkTo(long left) {
            long freed = Math.max(0, bytes - left);
            bytes -= freed;
            budget.release(freed);
        }

        @Override
        public void close() {
            shrinkTo(0);
        }
    }

    /** Smaller ones are not counted, so that one huge request never turns the usual ones away. */
    private static final int LARGE = 256 * 1024;

    /** A string passes through the parser's characters and a builder, each of two bytes to a character. */
    private static final int HEAP_PER_BYTE = 6;

    /** A node in the tree that is read, in the conversation, and in the tree that is written. */
    private static final int HEAP_PER_TOKEN = 150;

    private final ByteBudget budget = new ByteBudget();
    private final long limit;

    @Autowired
    TreeRoom() {
        this(Runtime.getRuntime().maxMemory() / 2);
    }

    TreeRoom(long limit) {
        this.limit = limit;
    }

    /** @throws CallFailure if there is no room for it */
    public Hold hold(byte[] json) {
        return hold(json, 0);
    }

    /** For {@code json} together with a stored conversation, of which only the size is known before it is read. */
    public Hold hold(byte[] json, long storedBytes) {
        long bytes = json.length + storedBytes;
        if (bytes < LARGE) {
            return new Hold(0);
        }
        long needed = HEAP_PER_BYTE * bytes + HEAP_PER_TOKEN * Json.countTokens(json);
        if (needed > limit) {
            throw Failure.TOO_LARGE.because(
                    "Unpacking this request would take about %d MB, and Drover has %d MB for that, half of its heap. Send less, or give Drover more memory."
                            .formatted(needed >> 20, limit >> 20));
        }
        if (!budget.tryHold(needed, limit)) {
            throw Failure.OVERLOADED.because(
                    "Drover is unpacking as many large requests as its heap allows. Try again shortly.");
        }
        return new Hold(needed);
    }

    long held() {
        return budget.held();
    }
}
