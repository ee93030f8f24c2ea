package io.drover.ledger;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One line of a bill.
 *
 * @param item a kind of token, a hosted tool, or one of the other names that the manual lists
 * @param rate USD per million for tokens, and USD for each for anything else; null if it is unknown or does not apply
 * @param usd the exact amount, or null if the price is unknown, which is not the same as free
 * @param tier the service tiers whose factors are in the rate, joined by a plus sign; empty for the standard tier
 * @param model the provider's name for the model that ran; empty if it is the attempt's own model
 */
public record Charge(
        String item,
        long quantity,
        @Nullable BigDecimal rate,
        @Nullable BigDecimal usd,
        String tier,
        String model) {
    private static final int MILLION_EXPONENT = 6;

    static Charge ofTokens(String item, long tokens, @Nullable BigDecimal perMillion, String tier) {
        BigDecimal usd = perMillion == null
                ? null
                : perMillion
                        .multiply(BigDecimal.valueOf(tokens))
                        .movePointLeft(MILLION_EXPONENT)
                        .stripTrailingZeros();
        return new Charge(item, tokens, perMillion, usd, tier, "");
    }

    static Charge ofFee(String item, long uses, @Nullable BigDecimal each) {
        BigDecimal usd =
                each == null ? null : each.multiply(BigDecimal.valueOf(uses)).stripTrailingZeros();
        return new Charge(item, uses, each, usd, "", "");
    }

    /** Makes a charge whose amount was not computed from a rate. */
    static Charge ofAmount(String item, long quantity, BigDecimal usd) {
        return new Charge(item, quantity, null, usd, "", "");
    }

    Charge withModel(String name) {
        return new Charge(item, quantity, rate, usd, tier, name);
    }
}
