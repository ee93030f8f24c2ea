package io.drover.dialect;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Reads the cost that some providers state in a reply's usage. They do so alike in every dialect that they serve. */
final class ReportedCost {
    private static final int XAI_TICKS_EXPONENT = 10;

    /** The ledger's totals have this many decimals. Any further digits are the noise of the provider's floating point. */
    private static final int SCALE = 12;

    /** No call costs this much, and a larger amount could overflow the ledger's totals. */
    private static final BigDecimal MAX_USD = BigDecimal.valueOf(100_000);

    private ReportedCost() {}

    /** Returns the cost in USD, or null if the usage states none that is plausible. */
    static @Nullable BigDecimal of(UsageFields usage) {
        BigDecimal usd = stated(usage);
        return usd == null || usd.compareTo(MAX_USD) > 0
                ? null
                : usd.setScale(SCALE, RoundingMode.HALF_EVEN).stripTrailingZeros();
    }

    private static @Nullable BigDecimal stated(UsageFields usage) {
        BigDecimal xaiTicks = usage.amount("cost_in_usd_ticks");
        if (xaiTicks != null) {
            return xaiTicks.movePointLeft(XAI_TICKS_EXPONENT);
        }
        BigDecimal openRouterCost = usage.amount("cost");
        if (openRouterCost != null) {
            if (!usage.isTrue("is_byok")) {
                return openRouterCost;
            }
            // With the account's own key for the model's maker, "cost" is only OpenRouter's fee.
            BigDecimal upstream = usage.section("cost_details").amount("upstream_inference_cost");
            return upstream == null ? null : openRouterCost.add(upstream);
        }
        UsageFields perplexityCost = usage.section("cost");
        String currency = perplexityCost.text("currency");
        return currency.isEmpty() || currency.equalsIgnoreCase("USD") ? perplexityCost.amount("total_cost") : null;
    }
}
