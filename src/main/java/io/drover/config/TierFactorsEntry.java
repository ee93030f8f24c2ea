package io.drover.config;

import io.drover.conversation.ServiceTier;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The factor on a model's token rates for each service tier. It is a record, so that a misspelt tier is a fault. */
public record TierFactorsEntry(
        @Positive @Nullable BigDecimal flex,
        @Positive @Nullable BigDecimal batch,
        @Positive @Nullable BigDecimal priority,
        @Positive @Nullable BigDecimal fast,
        @Positive @Nullable BigDecimal ultrafast,
        @Positive @Nullable BigDecimal us) {

    Map<ServiceTier, BigDecimal> toFactors() {
        Map<ServiceTier, BigDecimal> factors = new EnumMap<>(ServiceTier.class);
        factors.computeIfAbsent(ServiceTier.FLEX, tier -> flex);
        factors.computeIfAbsent(ServiceTier.BATCH, tier -> batch);
        factors.computeIfAbsent(ServiceTier.PRIORITY, tier -> priority);
        factors.computeIfAbsent(ServiceTier.FAST, tier -> fast);
        factors.computeIfAbsent(ServiceTier.ULTRAFAST, tier -> ultrafast);
        factors.computeIfAbsent(ServiceTier.US, tier -> us);
        return factors;
    }
}
