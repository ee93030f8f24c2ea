package io.drover.config;

import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Name;

/** A model's price, in USD per million tokens. */
public record PriceEntry(
        @NotNull(message = Settings.REQUIRED_MESSAGE) @PositiveOrZero
        BigDecimal input,

        @PositiveOrZero @Nullable BigDecimal output,
        @PositiveOrZero @Nullable BigDecimal cacheRead,
        @PositiveOrZero @Nullable BigDecimal cacheWrite,

        @Name("cache-write-1h") @PositiveOrZero @Nullable BigDecimal cacheWrite1h,

        @Valid @Nullable LongContextPriceEntry longContext) {

    Price toPrice() {
        TokenRates standard = new TokenRates(input, output, cacheRead, cacheWrite, cacheWrite1h);
        return new Price(standard, longContext == null ? null : longContext.toLongContext(), null, null);
    }
}
