package io.drover.access;

import io.drover.config.Budget;
import io.drover.config.IpRanges;
import io.drover.config.Settings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The permissions and limits of a key. A null component sets no restriction. The admin routes and
 * the database both use this record's JSON form.
 *
 * @param models name patterns, in which {@code *} stands for any text
 * @param bestPriority the most urgent priority that the key may ask for
 * @param capture whether prompts and replies are kept, or null to follow the team and the configuration
 */
public record KeyPolicy(
        String name,
        @Nullable String team,
        @Nullable List<String> models,
        @Nullable List<String> providers,
        @Nullable Integer rpm,
        @Nullable Long tpm,
        @Nullable Integer maxConcurrent,
        @Nullable Budget budget,
        @Nullable IpRanges allowedIps,
        int bestPriority,
        @Nullable Instant expiresAt,
        @Nullable Boolean capture) {
    static KeyPolicy unrestricted(String name) {
        return new KeyPolicy(name, null, null, null, null, null, null, null, null, 1, null, null);
    }

    static KeyPolicy of(Settings.KeyEntry entry) {
        return new KeyPolicy(
                entry.name(),
                entry.team(),
                entry.models(),
                entry.providers(),
                entry.rpm(),
                entry.tpm(),
                entry.maxConcurrent(),
                entry.budget(),
                entry.allowedIps() == null ? null : new IpRanges(entry.allowedIps()),
                entry.bestPriority(),
                null,
                entry.capture());
    }
}
