package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.alerts.Alert;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.limits.ManualTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests when a refused provider key enters and leaves cooldown. */
class ProviderKeyCooldownTest {

    private final ManualTime time = new ManualTime();
    private final List<Alert> alerts = new ArrayList<>();
    private final ProviderKeyCooldown cooldown = new ProviderKeyCooldown(time, alerts::add);
    private final Target target = Targets.named("Ax1");

    @ParameterizedTest
    @CsvSource({
        "KEY_REFUSED, Ax1 Bx1",
        "OUT_OF_MONEY, Ax1 Bx1",
        "KEY_FORBIDDEN, Ax1",
        "SERVER_ERROR, ''",
        "MODEL_MISSING, ''"
    })
    void theScopeOfACooldownDependsOnTheFailure(FailureKind failure, String inCooldown) {
        cooldown.record(target, "one", failure);

        assertThat(Stream.of("Ax1", "Ax2", "Ay1", "Bx1")
                        .filter(name -> !admits(Targets.named(name)))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(inCooldown);
    }

    @Test
    void oneCallProbesTheKeyAfterItsTimeAndASuccessBringsItBack() {
        cooldown.record(target, "one", FailureKind.KEY_REFUSED);
        time.advance(60_001);

        assertThat(List.of(admits(target), admits(target))).containsExactly(true, false);
        cooldown.record(target, "one", null);
        assertThat(List.of(admits(target), admits(target))).containsExactly(true, true);
    }

    @Test
    void aFailedProbeRestartsTheCooldownWithoutASecondAlert() {
        cooldown.record(target, "one", FailureKind.OUT_OF_MONEY);
        time.advance(60_001);
        cooldown.record(target, "one", FailureKind.OUT_OF_MONEY);
        time.advance(59_000);

        assertThat(admits(target)).isFalse();
        assertThat(alerts)
                .map(Alert::text)
                .containsExactly("Key 1 of the provider x is set aside: its account is out of money.");
    }

    @Test
    void aKeyThatIsDueForItsProbeIsOfferedToCallsAgain() {
        cooldown.record(target, "one", FailureKind.OUT_OF_MONEY);
        assertThat(cooldown.isInCooldown(target)).isTrue();

        time.advance(60_001);

        assertThat(cooldown.isInCooldown(target)).isFalse();
        assertThat(cooldown.reasonFor(target)).contains(FailureKind.OUT_OF_MONEY);
    }

    private boolean admits(Target asked) {
        try {
            cooldown.admit(asked, "one");
            return true;
        } catch (CallFailure refusal) {
            return false;
        }
    }
}
