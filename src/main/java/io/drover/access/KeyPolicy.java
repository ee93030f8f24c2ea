package io.drover.access;

import io.drover.config.Budget;
import io.drover.config.IpRanges;
import io.drover.config.Role;
import io.drover.config.Settings;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The permissions and limits of a key. A null component sets no restriction. The admin routes and
 * the database both use this record's JSON form.
 *
 * @param models name patterns, in which {@code *} stands for any text
 * @param bestPriority the most urgent priority that the key may ask for
 * @param capture whether prompts and replies are kept, or null to follow the team and the configuration
 * @param role what the key may do on the admin routes, or null if it may not use them
 * @param owner an e-mail address, in lower case
 * @param tags the labels that each of the key's calls gets
 * @param endUserBudget what each end user of the key may spend
 * @param needsMembership whether the key works only while its owner belongs to its team
 * @param guardrails the names of those that apply beside the default ones and the team's
 * @param mcp the MCP servers and tools that the key may use, or null for those of its team or its owner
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
        @Nullable Boolean capture,
        @Nullable Role role,
        @Nullable String owner,
        List<String> tags,
        @Nullable Budget endUserBudget,
        boolean needsMembership,
        List<String> guardrails,
        @Nullable List<String> mcp) {

    public KeyPolicy {
        owner = owner == null ? null : owner.toLowerCase(Locale.ROOT);
        tags = List.copyOf(new LinkedHashSet<>(tags));
    }

    static KeyPolicy unrestricted(String name, @Nullable Role role) {
        return new KeyPolicy(
                name, null, null, null, null, null, null, null, null, 1, null, null, role, null, List.of(), null, false,
                List.of(), null);
    }

    /** Returns a policy with no limits of its own, so that only the terms of its owner and its team apply. */
    static KeyPolicy ofOwner(String name, @Nullable String owner, @Nullable String team, @Nullable Instant expiresAt) {
        return new KeyPolicy(
                name, team, null, null, null, null, null, null, null, 1, expiresAt, null, null, owner, List.of(), null,
                false, List.of(), null);
    }

    static KeyPolicy of(Settings.KeyEntry entry, boolean needsMembership) {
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
                entry.expiresAt(),
                entry.capture(),
                entry.role(),
                entry.owner(),
                entry.tags(),
                entry.endUserBudget(),
                needsMembership,
                entry.guardrails(),
                entry.mcp());
    }
}
