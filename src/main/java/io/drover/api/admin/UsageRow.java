package io.drover.api.admin;

import io.drover.ledger.Totals;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One line of a usage report.
 *
 * @param day only in a report by day
 * @param errors calls that failed, other than by a hang-up
 * @param costUsd absent if all of its tokens were used at an unknown price
 * @param estimatedAttempts those whose tokens Drover had to estimate
 * @param unpricedAttempts those that are missing from the cost, because their price is unknown
 */
record UsageRow(
        String group,
        @Nullable LocalDate day,
        long calls,
        long errors,
        long rateLimited,
        long inputTokens,
        long outputTokens,
        long cacheReadTokens,
        long cacheWriteTokens,
        @Nullable BigDecimal costUsd,
        long latencyAvgMs,
        long latencyP95Ms,
        long rescued,
        long cacheHits,
        long cacheMisses,
        long estimatedAttempts,
        long unpricedAttempts) {

    static UsageRow of(String group, @Nullable LocalDate day, Totals totals) {
        boolean unknown = totals.usd().signum() == 0 && totals.get(Totals.Sum.UNPRICED) > 0;
        return new UsageRow(
                group,
                day,
                totals.get(Totals.Sum.CALLS),
                totals.get(Totals.Sum.ERRORS),
                totals.get(Totals.Sum.RATE_LIMITED),
                totals.get(Totals.Sum.INPUT_TOKENS),
                totals.get(Totals.Sum.OUTPUT_TOKENS),
                totals.get(Totals.Sum.CACHE_READ_TOKENS),
                totals.get(Totals.Sum.CACHE_WRITE_TOKENS),
                unknown ? null : totals.usd(),
                totals.averageMillis(),
                totals.p95Millis(),
                totals.get(Totals.Sum.RESCUED),
                totals.get(Totals.Sum.CACHE_HITS),
                totals.get(Totals.Sum.CACHE_MISSES),
                totals.get(Totals.Sum.ESTIMATED),
                totals.get(Totals.Sum.UNPRICED));
    }
}
