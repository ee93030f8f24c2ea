package io.drover.conversation;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a reply reports beside its {@link Usage} that bears on its cost.
 *
 * @param toolUses how often the provider ran each of its own tools. A tool that did not run has no entry.
 * @param reportedUsd the cost as the provider states it, or null if it states none
 */
public record UsageDetails(
        MediaTokens media,
        Set<ServiceTier> tiers,
        Map<HostedTool, Long> toolUses,
        @Nullable BigDecimal reportedUsd) {
    public static final UsageDetails NONE = new UsageDetails(MediaTokens.NONE, Set.of(), Map.of(), null);

    /** The parts of {@link Usage#input} and {@link Usage#output} that are not text. */
    public record MediaTokens(long audioInput, long audioOutput, long imageInput, long imageOutput) {
        public static final MediaTokens NONE = new MediaTokens(0, 0, 0, 0);
    }

    public static UsageDetails ofTiers(Set<ServiceTier> tiers) {
        return new UsageDetails(MediaTokens.NONE, tiers, Map.of(), null);
    }
}
