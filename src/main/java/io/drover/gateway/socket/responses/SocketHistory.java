package io.drover.gateway.socket.responses;

import io.drover.limits.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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

        Entry(String responseId, Chain chain, @Nullable Entry previous, byte[] items) {
            this.responseId = responseId;
            this.chain = chain;
            this.previous = previous;
            this.items = items;
        }
    }

    private final MemoryBudget.Hold hold;
    private final Deque<Entry> latest = new ArrayDeque<>();
    private Map<String, Entry> entriesById = Map.of();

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
        while (latest.size() > MAX_LATEST_RESPONSES || !tryRetainLatest()) {
            latest.removeLast();
        }
    }

    void close() {
        latest.clear();
        entriesById = Map.of();
        hold.close();
    }

    private boolean tryRetainLatest() {
        Set<Entry> retained = new HashSet<>();
        Map<String, Entry> byId = new HashMap<>();
        long bytes = 0;
        for (Entry last : latest) {
            for (Entry entry = last; entry != null && retained.add(entry); entry = entry.previous) {
                byId.putIfAbsent(entry.responseId, entry);
                bytes += OVERHEAD_BYTES_PER_ENTRY + entry.responseId.length() + entry.items.length;
            }
        }
        if (!hold.tryResize(bytes, 0)) {
            return false;
        }
        entriesById = byId;
        return true;
    }
}
