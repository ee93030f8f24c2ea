package io.drover.pricing;

import java.math.BigDecimal;

/**
 * A provider's usual cache prices, as multiples of a model's input price.
 *
 * @param write1h the multiple for a cache entry that lives for an hour
 */
public record CacheRatios(BigDecimal read, BigDecimal write, BigDecimal write1h) {

    public static CacheRatios of(String read, String write, String write1h) {
        return new CacheRatios(new BigDecimal(read), new BigDecimal(write), new BigDecimal(write1h));
    }
}
