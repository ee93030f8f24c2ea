package io.drover.config;

import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Name;

/** The rates that apply to a whole call whose input is above a number of tokens. */
public record LongContextPriceEntry(
        @NotNull(message = Settings.REQUIRED_MESSAGE) @Positive
        Long aboveTokens,

        @NotNull(message = Settings.REQUIRED_MESSAGE) @PositiveOrZero
        BigDecimal input,

        @NotNull(message = Settings.REQUIRED_MESSAGE) @PositiveOrZero
        BigDecimal output,

        @PositiveOrZero @Nullable BigDecimal cacheRead,
        @PositiveOrZero @Nullable BigDecimal cacheWrite,

        @Name("cache-write-1h") @PositiveOrZero @Nullable BigDecimal cacheWrite1h) {

    Price.LongContext toLongContext() {
        return new Price.LongContext(
                aboveTokens, TokenRates.ofText(input, output, cacheRead, cacheWrite, cacheWrite1h));
    }
}
