package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.ConfigSnapshots;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.model.Deployment;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks how token counts and prices become a cost. */
class BillTest {
    private static final Instant NOW = Instant.parse("2026-12-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            input: 3, output: 15, cache-read: 0.5, cache-write: 4, cache-write-1h: 7 | 0.0001075 | false
            input: 3, output: 15                                                     | 0.00010065 | true
            """)
    void eachKindOfTokenHasItsRateAndAMissingCacheRateIsDerived(String price, BigDecimal usd, boolean derived) {
        Bill bill = billOf(new Usage(2, 3, 3, 5, 5), priced(price), NOW);

        assertThat(bill.usd()).isEqualByComparingTo(usd);
        assertThat(bill.derivedRate()).isEqualTo(derived);
    }

    @ParameterizedTest
    @CsvSource({"900, 0.000120", "901, 0.000240"})
    void cachedInputCountsTowardsTheLongContextRateWhichThenPricesTheWholeCall(long cached, BigDecimal usd) {
        Deployment deployment = priced(
                "input: 1, output: 2, cache-read: 0, long-context: {above-tokens: 1000, input: 2, output: 4, cache-read: 0}");

        assertThat(billOf(new Usage(100, 10, cached, 0, 0), deployment, NOW).usd())
                .isEqualByComparingTo(usd);
    }

    @ParameterizedTest
    @CsvSource({
        "gemini-3.8-flash, 2026-12-31T23:59:59Z, 0.75",
        "gemini-3.8-flash, 2027-01-01T00:00:00Z, 1.5",
        "deepseek-flash, 2026-12-21T03:59:59Z, 0.3",
        "deepseek-flash, 2026-12-21T04:00:00Z, 0.15",
        "deepseek-flash, 2026-12-20T03:00:00Z, 0.15"
    })
    void scheduledAndOffPeakRatesGoByTheTimeInUtc(String model, Instant at, BigDecimal usd) {
        assertThat(billOf(Usage.of(1_000_000, 0), deployment("name: " + model), at)
                        .usd())
                .isEqualByComparingTo(usd);
    }

    @Test
    void anUnknownPriceIsNotZeroAndNeitherIsASumWithIt() {
        Bill unknown = billOf(Usage.of(1, 1), deployment("name: home-made"), NOW);
        Bill free = billOf(Usage.of(1, 1), priced("input: 0, output: 0"), NOW);

        assertThat(unknown.usd()).isNull();
        assertThat(free.usd()).isZero();
        assertThat(Bill.sum(List.of(free, unknown), bill -> bill).usd()).isNull();
        assertThat(billOf(Usage.of(1, 1), priced("input: 3"), NOW).usd()).isNull();
    }

    private static Deployment priced(String price) {
        return deployment("name: m, price: {" + price + "}");
    }

    private static Deployment deployment(String model) {
        return ConfigSnapshots.of("""
                drover:
                  providers: [{name: p, type: anthropic, api-keys: [k]}]
                  models: [{%s, deployments: [{provider: p}]}]
                """.formatted(model))
                .models()
                .get(0)
                .deployments()
                .get(0);
    }

    private static Bill billOf(Usage usage, Deployment deployment, Instant at) {
        return BillCalculator.billOf(usage, UsageDetails.NONE, false, deployment, at);
    }
}
