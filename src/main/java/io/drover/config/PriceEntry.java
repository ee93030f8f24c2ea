package io.drover.config;

import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Name;

/**
 * A model's price. Token rates are in USD per million tokens.
 *
 * @param perWebSearch the fee in USD for one web search
 * @param tiers the factor on every token rate, by the service tier that a reply reports
 */
public record PriceEntry(
        @NotNull(message = Settings.REQUIRED_MESSAGE) @PositiveOrZero
        BigDecimal input,

        @PositiveOrZero @Nullable BigDecimal output,
        @PositiveOrZero @Nullable BigDecimal cacheRead,
        @PositiveOrZero @Nullable BigDecimal cacheWrite,

        @Name("cache-write-1h") @PositiveOrZero @Nullable BigDecimal cacheWrite1h,

        @PositiveOrZero @Nullable BigDecimal audioInput,
        @PositiveOrZero @Nullable BigDecimal audioOutput,
        @PositiveOrZero @Nullable BigDecimal imageInput,
        @PositiveOrZero @Nullable BigDecimal imageOutput,
        @PositiveOrZero @Nullable BigDecimal perWebSearch,
        @Valid @Nullable TierFactorsEntry tiers,
        @Valid @Nullable LongContextPriceEntry longContext) {

    Price toPrice() {
        TokenRates standard = new TokenRates(
                input, output, cacheRead, cacheWrite, cacheWrite1h, audioInput, audioOutput, imageInput, imageOutput);
        return new Price(
                standard,
                longContext == null ? null : longContext.toLongContext(),
                null,
                null,
                perWebSearch,
                tiers == null ? Map.of() : tiers.toFactors(),
                true);
    }
}
