package io.drover.gateway.socket.responses;

import io.drover.limits.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The earlier turns of one socket. Each turn holds only its own items, so responses share what came before them. A
 * response that has been forgotten costs its caller nothing but sending the whole history again.
 */
final class SocketHistory {

    /** These latest responses can be continued, and so can every response that led to one of them. */
    private static final int MAX_LATEST_RESPONSES = 16;

    private static final int OVERHEAD_BYTES_PER_ENTRY = 1024;

    /**
     * What the responses of a chain have in common.
     *
     * @param storedId the response from outside this socket that the chain continues, or an empty string
     */
    record Chain(String id, String storedId) {}

    /** The input and output items of one response, joined by commas. */
    static final class Entry {
        final String responseId;
        final Chain chain;
        final @Nullable Entry previous;
        final byte[] items;

        /** Counts the kept entries that continue this one, and its own place among the latest. */
        private int references;

        Entry(String responseId, Chain chain, @Nullable Entry previous, byte[] items) {
            this.responseId = responseId;
            this.chain = chain;
            this.previous = previous;
            this.items = items;
        }

        private long bytes() {
            return (long) OVERHEAD_BYTES_PER_ENTRY + responseId.length() + items.length;
        }
    }

    private final MemoryBudget.Hold hold;
    private final Deque<Entry> latest = new ArrayDeque<>();
    private final Map<String, Entry> entriesById = new HashMap<>();
    private long keptBytes;

    SocketHistory(MemoryBudget.Hold hold) {
        this.hold = hold;
    }

    @Nullable
    Entry find(String responseId) {
        return entriesById.get(responseId);
    }

    /** Adds a response, and forgets the oldest ones until the rest fit in the key's share of memory. */
    void add(Entry entry) {
        latest.addFirst(entry);
        retain(entry);
        while (latest.size() > MAX_LATEST_RESPONSES || !hold.tryResize(keptBytes, 0)) {
            release(latest.removeLast());
        }
    }

    void close() {
        latest.clear();
        entriesById.clear();
        keptBytes = 0;
        hold.close();
    }

    /** Stops at the first entry that is kept already, so that a turn takes no longer at the end of a long chain. */
    private void retain(Entry last) {
        for (Entry entry = last; entry != null && entry.references++ == 0; entry = entry.previous) {
            entriesById.putIfAbsent(entry.responseId, entry);
            keptBytes += entry.bytes();
        }
        // Some servers give every response the same id, which then stands for the latest.
        entriesById.put(last.responseId, last);
    }

    private void release(Entry last) {
        for (Entry entry = last; entry != null && --entry.references == 0; entry = entry.previous) {
            entriesById.remove(entry.responseId, entry);
            keptBytes -= entry.bytes();
        }
    }
}
