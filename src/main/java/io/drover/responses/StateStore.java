package io.drover.responses;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Holds named values until they expire. If the values take more than their limit, or one key's more than half of it, the key
 * that holds the most gives up its oldest. Results may complete on any thread.
 */
interface StateStore {
    /** What a value takes beside its bytes: its name, and its place in the indexes. */
    int OVERHEAD_BYTES = 300;

    /** The condition that a name still has the value that was read from it. */
    record Unchanged(String name, byte[] value) {}

    static long sizeOf(byte[] value) {
        return (long) OVERHEAD_BYTES + value.length;
    }

    /** Returns the limit on all values together. */
    long maxBytes();

    /** Returns the values of those names that have one. */
    Mono<Map<String, byte[]>> get(List<String> names);

    /** Gives a key's values their whole time to live again, and returns the names that have no value. */
    Mono<List<String>> renew(String keyId, List<String> names);

    /** Puts all of the values or, if the condition does not hold, none. Returns whether it has put them. */
    Mono<Boolean> put(String keyId, Map<String, byte[]> values, @Nullable Unchanged condition);

    Mono<Void> remove(String keyId, List<String> names);
}
