package io.drover.ledger;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Usage;
import io.drover.model.Deployment;
import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of an attempt or a call, and what they cost.
 *
 * @param usd the exact cost, or null if the price is unknown, which is not the same as free
 * @param estimated whether Drover estimated the counts, rather than the provider reporting them
 * @param derivedRate whether a cache rate that the price lacks was derived from its input rate
 * @param rates the rates that were applied, or null if the price is unknown or this bill is a sum
 */
public record Bill(
        Usage usage,
        @Nullable BigDecimal usd,
        boolean estimated,
        boolean derivedRate,
        @Nullable TokenRates rates) {
    public static final Bill NOTHING = new Bill(Usage.NONE, BigDecimal.ZERO, false, false, null);

    private static final int MILLION_EXPONENT = 6;

    public static Bill of(Usage usage, boolean estimated, Deployment deployment, Instant at) {
        Price price = deployment.metadata().price();
        TokenRates listedRates = price == null ? null : price.ratesFor(usage.totalInput(), at);
        if (listedRates == null || (listedRates.output() == null && usage.output() > 0)) {
            return new Bill(usage, null, estimated, false, null);
        }
        TokenRates rates = usage.totalInput() == usage.input()
                ? listedRates
                : listedRates.withDefaultCacheRates(
                        deployment.provider().adapter().cacheRatios());
        BigDecimal perMillion = costPerMillion(rates.input(), usage.input())
                .add(costPerMillion(rates.output(), usage.output()))
                .add(costPerMillion(rates.cacheRead(), usage.cacheRead()))
                .add(costPerMillion(rates.cacheWrite(), usage.cacheWrite()))
                .add(costPerMillion(rates.cacheWrite1h(), usage.cacheWriteLong()));
        boolean derived = (listedRates.cacheRead() == null && usage.cacheRead() > 0)
                || (listedRates.cacheWrite() == null && usage.cacheWrite() > 0)
                || (listedRates.cacheWrite1h() == null && usage.cacheWriteLong() > 0);
        return new Bill(
                usage, perMillion.movePointLeft(MILLION_EXPONENT).stripTrailingZeros(), estimated, derived, rates);
    }

    /** Adds up the bills of the parts. The cost of the sum is unknown if the cost of any part is. */
    public static <T> Bill sum(List<T> parts, Function<T, Bill> billOf) {
        Bill sum = NOTHING;
        for (T part : parts) {
            Bill next = billOf.apply(part);
            BigDecimal usd = sum.usd == null || next.usd == null ? null : sum.usd.add(next.usd);
            sum = new Bill(
                    sum.usage.plus(next.usage),
                    usd,
                    sum.estimated || next.estimated,
                    sum.derivedRate || next.derivedRate,
                    null);
        }
        return sum;
    }

    private static BigDecimal costPerMillion(@Nullable BigDecimal rate, long tokens) {
        return tokens == 0 ? BigDecimal.ZERO : requireNonNull(rate).multiply(BigDecimal.valueOf(tokens));
    }
}
