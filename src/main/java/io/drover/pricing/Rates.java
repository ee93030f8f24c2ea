package io.drover.pricing;

import io.drover.provider.ProviderType;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** USD per million tokens. A rate that is absent is unknown, not zero. */
public record Rates(
        BigDecimal input,
        @Nullable BigDecimal output,
        @Nullable BigDecimal cacheRead,
        @Nullable BigDecimal cacheWrite,
        @Nullable BigDecimal cacheWrite1h) {

    public record CacheRatios(BigDecimal read, BigDecimal write, BigDecimal write1h) {

        public static CacheRatios of(String read, String write, String write1h) {
            return new CacheRatios(new BigDecimal(read), new BigDecimal(write), new BigDecimal(write1h));
        }
    }

    boolean isZero() {
        return Stream.<@Nullable BigDecimal>of(input, output, cacheRead, cacheWrite, cacheWrite1h)
                .allMatch(rate -> rate == null || rate.signum() == 0);
    }

    /** These rates, with each missing cache rate derived from {@code input} as is usual at this kind of provider. */
    public Rates withDefaultCacheRates(ProviderType type) {
        CacheRatios ratios = type.cacheRatios();
        return new Rates(
                input,
                output,
                cacheRead == null ? input.multiply(ratios.read()) : cacheRead,
                cacheWrite == null ? input.multiply(ratios.write()) : cacheWrite,
                cacheWrite1h == null ? input.multiply(ratios.write1h()) : cacheWrite1h);
    }
}
