package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.model.CanarySettings;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests a canary's share of calls and its rollback. */
class CanaryTrialTest {

    private final AtomicInteger rollbacks = new AtomicInteger();
    private final CanaryTrial trial = new CanaryTrial(new CanarySettings(25, 0.2, 10), rollbacks::incrementAndGet);

    @Test
    void takesItsShareEvenly() {
        assertThat(selectedAmong(12)).containsExactly(4, 8, 12);
        assertThat(List.of(trial.selectsSession(0.24), trial.selectsSession(0.26)))
                .containsExactly(true, false);
    }

    @Test
    void isNotJudgedBeforeMinCalls() {
        record(9, true);

        assertThat(trial.view().state()).isEqualTo("running");
    }

    @Test
    void rollsBackOncePastItsErrorRateAndNotAtIt() {
        record(8, false);
        record(2, true);
        assertThat(rollbacks).hasValue(0);

        record(2, true);

        assertThat(rollbacks).hasValue(1);
        assertThat(selectedAmong(12)).isEmpty();
        assertThat(trial.selectsSession(0)).isFalse();
    }

    @Test
    void aRestartClearsTheCounts() {
        record(10, true);

        trial.restart();

        assertThat(trial.view()).isEqualTo(new CanaryTrial.View("running", 25, 0, 0));
    }

    private List<Integer> selectedAmong(int calls) {
        return IntStream.rangeClosed(1, calls)
                .filter(call -> trial.selectsNextCall())
                .boxed()
                .toList();
    }

    private void record(int calls, boolean failed) {
        IntStream.range(0, calls).forEach(call -> trial.record(failed));
    }
}
