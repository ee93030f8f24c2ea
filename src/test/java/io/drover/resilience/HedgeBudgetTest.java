package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how many hedges the budget allows. */
class HedgeBudgetTest {

    private final HedgeBudget budget = new HedgeBudget();

    @ParameterizedTest
    @CsvSource({"9, 0", "10, 1", "35, 3", "1000, 10"})
    void startsWithTenAndGainsOnePerTenCallsUpToTen(int calls, int gained) {
        assertThat(spendAll()).isEqualTo(10);

        IntStream.range(0, calls).forEach(call -> budget.countCall());

        assertThat(spendAll()).isEqualTo(gained);
    }

    private long spendAll() {
        return IntStream.range(0, 200).filter(hedge -> budget.tryAcquire()).count();
    }
}
