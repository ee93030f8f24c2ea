package io.drover.ledger;

import io.drover.conversation.HostedTool;
import io.drover.conversation.ServiceTier;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.model.Deployment;
import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Bill} from what a reply reports and from a deployment's price. */
public final class BillCalculator {
    private BillCalculator() {}

    /** A fee or a tier that the price lacks is listed without an amount, and the total of the other charges stands. */
    public static Bill billOf(Usage usage, UsageDetails details, boolean estimated, Deployment deployment, Instant at) {
        Price price = deployment.metadata().price();
        if (price == null) {
            return unpriced(usage, details, estimated);
        }
        TokenRates listed = price.ratesFor(usage.totalInput(), at);
        if (listed.output() == null && usage.output() > 0) {
            return unpriced(usage, details, estimated);
        }
        TokenRates rates = usage.totalInput() == usage.input()
                ? listed
                : listed.withDefaultCacheRates(deployment.provider().adapter().cacheRatios());
        String appliedTiers = "";
        List<Charge> unpricedTiers = new ArrayList<>(0);
        for (ServiceTier tier : details.tiers()) {
            BigDecimal factor = price.tiers().get(tier);
            if (factor == null) {
                unpricedTiers.add(Charge.ofFee(tier.label() + "_tier", 1, null));
            } else {
                rates = rates.times(factor);
                appliedTiers = appliedTiers.isEmpty() ? tier.label() : appliedTiers + "+" + tier.label();
            }
        }
        List<Charge> charges = TokenCharges.of(usage, details.media(), rates, appliedTiers);
        addToolFees(details, price.perWebSearch(), charges);
        charges.addAll(unpricedTiers);
        return new Bill(usage, totalOf(charges), estimated, lacksCacheRate(listed, usage), rates, charges);
    }

    /** Makes the bill of a reply whose cost the provider has stated. */
    public static Bill reportedBillOf(Usage usage, BigDecimal usd, boolean estimated) {
        return new Bill(usage, usd, estimated, false, null, List.of(Charge.ofAmount("provider_cost", 1, usd)));
    }

    /** Returns the charges of a bill that was stored by a release that kept only the counts, the rates and the total. */
    public static List<Charge> chargesOf(Usage usage, @Nullable TokenRates rates, @Nullable BigDecimal usd) {
        // A bill for several models was stored with no rates.
        return rates == null && usd != null && !usage.equals(Usage.NONE)
                ? List.of(Charge.ofAmount("tokens", usage.totalInput() + usage.output(), usd))
                : TokenCharges.of(usage, UsageDetails.MediaTokens.NONE, rates, "");
    }

    private static Bill unpriced(Usage usage, UsageDetails details, boolean estimated) {
        List<Charge> charges = TokenCharges.of(usage, details.media(), null, "");
        addToolFees(details, null, charges);
        return new Bill(usage, null, estimated, false, null, charges);
    }

    private static void addToolFees(UsageDetails details, @Nullable BigDecimal perWebSearch, List<Charge> charges) {
        details.toolUses()
                .forEach((tool, uses) -> charges.add(
                        Charge.ofFee(tool.label(), uses, tool == HostedTool.WEB_SEARCH ? perWebSearch : null)));
    }

    private static BigDecimal totalOf(List<Charge> charges) {
        BigDecimal total = BigDecimal.ZERO;
        for (Charge charge : charges) {
            total = charge.usd() == null ? total : total.add(charge.usd());
        }
        return total.stripTrailingZeros();
    }

    private static boolean lacksCacheRate(TokenRates listed, Usage usage) {
        return (listed.cacheRead() == null && usage.cacheRead() > 0)
                || (listed.cacheWrite() == null && usage.cacheWrite() > 0)
                || (listed.cacheWrite1h() == null && usage.cacheWriteLong() > 0);
    }
}
