package io.drover.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An issued key as the database has it.
 *
 * @param revision its place among all changes to keys
 * @param readError why this release cannot read the key's role or terms, if it cannot. Such a key is refused, and its
 *     {@code key} has only a name for terms.
 */
public record StoredKey(
        ClientKey key,
        Instant createdAt,
        @Nullable Instant revokedAt,
        long revision,
        @Nullable String readError) {

    StoredKey withRevokedAt(Instant time) {
        return new StoredKey(key, createdAt, time, revision, readError);
    }
}
