package io.drover.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An issued key as the database has it.
 *
 * @param revision its place among all changes to keys
 */
public record StoredKey(
        ClientKey key, Instant createdAt, @Nullable Instant revokedAt, long revision) {}
