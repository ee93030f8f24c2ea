package io.drover.pricing;

import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The price of each kind of token, in USD per million tokens. A null rate is unknown, not zero. */
public record TokenRates(
        BigDecimal input,
        @Nullable BigDecimal output,
        @Nullable BigDecimal cacheRead,
        @Nullable BigDecimal cacheWrite,
        @Nullable BigDecimal cacheWrite1h) {

    boolean isZero() {
        return Stream.<@Nullable BigDecimal>of(input, output, cacheRead, cacheWrite, cacheWrite1h)
                .allMatch(rate -> rate == null || rate.signum() == 0);
    }

    /** Returns these rates, with each missing cache rate derived from the input rate. */
    public TokenRates withDefaultCacheRates(CacheRatios ratios) {
        return new TokenRates(
                input,
                output,
                cacheRead == null ? input.multiply(ratios.read()) : cacheRead,
                cacheWrite == null ? input.multiply(ratios.write()) : cacheWrite,
                cacheWrite1h == null ? input.multiply(ratios.write1h()) : cacheWrite1h);
    }
}
