package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.conversation.Incident;
import io.drover.limits.ManualTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyBenchTest {

    private final ManualTime time = new ManualTime();
    private final List<Incident> incidents = new ArrayList<>();
    private final KeyBench bench = new KeyBench(time, incidents::add);
    private final Target target = Targets.named("Ax1");

    @ParameterizedTest
    @CsvSource({
        "KEY_REFUSED, Ax1 Bx1",
        "OUT_OF_MONEY, Ax1 Bx1",
        "KEY_FORBIDDEN, Ax1",
        "SERVER_ERROR, ''",
        "MODEL_MISSING, ''"
    })
    void aRefusalReachesAsFarAsItsCause(Failure failure, String setAside) {
        bench.record(target, "one", failure);

        assertThat(Stream.of("Ax1", "Ax2", "Ay1", "Bx1")
                        .filter(name -> !admits(Targets.named(name)))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(setAside);
    }

    @Test
    void oneCallProbesTheKeyAfterItsTimeAndASuccessBringsItBack() {
        bench.record(target, "one", Failure.KEY_REFUSED);
        time.pass(60_001);

        assertThat(List.of(admits(target), admits(target))).containsExactly(true, false);
        bench.record(target, "one", null);
        assertThat(List.of(admits(target), admits(target))).containsExactly(true, true);
    }

    @Test
    void aFailedProbeStartsTheWaitAgainWithoutASecondIncident() {
        bench.record(target, "one", Failure.OUT_OF_MONEY);
        time.pass(60_001);
        bench.record(target, "one", Failure.OUT_OF_MONEY);
        time.pass(59_000);

        assertThat(admits(target)).isFalse();
        assertThat(incidents)
                .map(Incident::text)
                .containsExactly("Key 1 of the provider x is set aside: its account is out of money.");
    }

    @Test
    void aKeyThatIsDueForItsProbeIsOfferedToCallsAgain() {
        bench.record(target, "one", Failure.OUT_OF_MONEY);
        assertThat(bench.isSittingOut(target)).isTrue();

        time.pass(60_001);

        assertThat(bench.isSittingOut(target)).isFalse();
        assertThat(bench.reasonFor(target)).contains(Failure.OUT_OF_MONEY);
    }

    private boolean admits(Target asked) {
        try {
            bench.admit(asked, "one");
            return true;
        } catch (CallFailure refusal) {
            return false;
        }
    }
}
