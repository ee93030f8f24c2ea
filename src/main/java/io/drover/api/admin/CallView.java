package io.drover.api.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drover.conversation.Usage;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Bill;
import io.drover.ledger.CallRecord;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recorded call, as the admin API shows it. */
record CallView(
        String id,
        Instant time,
        @JsonUnwrapped CallRecord.Caller caller,
        @JsonUnwrapped CallRecord.Route route,
        int status,
        String outcome,
        long latencyMs,
        @Nullable Long firstContentMs,
        @JsonUnwrapped Cost cost,
        List<AttemptView> attempts) {
    /**
     * @param cacheWriteLongTokens the part of {@code cacheWriteTokens} that was written with the
     * longer lifetime
     */
    record Cost(
            long inputTokens,
            long outputTokens,
            long cacheReadTokens,
            long cacheWriteTokens,
            long cacheWriteLongTokens,
            @Nullable BigDecimal costUsd,
            boolean estimated,
            boolean derivedRate) {
        static Cost of(Bill bill) {
            Usage usage = bill.usage();
            return new Cost(
                    usage.input(),
                    usage.output(),
                    usage.cacheRead(),
                    usage.totalCacheWrites(),
                    usage.cacheWriteLong(),
                    bill.usd(),
                    bill.estimated(),
                    bill.derivedRate());
        }
    }

    /** The rates at which an attempt was billed, in USD per million tokens. */
    record AppliedRates(
            BigDecimal input,
            @Nullable BigDecimal output,
            @Nullable BigDecimal cacheRead,
            @Nullable BigDecimal cacheWrite,
            @Nullable BigDecimal cacheWriteLong) {}

    record AttemptView(
            String model,
            String provider,
            String providerKey,
            String outcome,
            long startMs,
            long latencyMs,
            @JsonUnwrapped Cost cost,
            @Nullable AppliedRates rates) {
        static AttemptView of(AttemptRecord attempt) {
            TokenRates rates = attempt.bill().rates();
            return new AttemptView(
                    attempt.model(),
                    attempt.provider(),
                    attempt.providerKey(),
                    attempt.outcome(),
                    attempt.startMs(),
                    attempt.latencyMs(),
                    Cost.of(attempt.bill()),
                    rates == null
                            ? null
                            : new AppliedRates(
                                    rates.input(),
                                    rates.output(),
                                    rates.cacheRead(),
                                    rates.cacheWrite(),
                                    rates.cacheWrite1h()));
        }
    }

    static CallView of(CallRecord call) {
        return new CallView(
                call.id(),
                Instant.ofEpochMilli(call.startedAt()),
                call.caller(),
                call.route(),
                call.status(),
                call.outcome(),
                call.latencyMs(),
                call.firstContentMs(),
                Cost.of(call.bill()),
                call.attempts().stream().map(AttemptView::of).toList());
    }
}
