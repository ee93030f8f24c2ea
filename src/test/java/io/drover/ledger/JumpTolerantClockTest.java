package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.SettableClock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks which steps of the system clock are followed, and when. */
class JumpTolerantClockTest {
    private static final Instant START = Instant.parse("2027-01-31T23:59:58Z");

    private final SettableClock system = new SettableClock(START.toString());
    private long ticks;
    private final JumpTolerantClock clock =
            new JumpTolerantClock(system, () -> ticks, JumpTolerantClock.Checkpoint.at(START));

    @ParameterizedTest
    @ValueSource(strings = {"P365D", "P2D", "-PT1H", "-P365D"})
    void aShortJumpIsLeftOutAndMidnightStillComes(String jump) {
        step(jump);
        assertThat(clock.instant()).isEqualTo(START);
        advance("PT5S");
        assertThat(clock.instant()).isEqualTo("2027-02-01T00:00:03Z");

        step(Duration.parse(jump).negated().toString());

        assertThat(clock.instant()).isEqualTo(system.instant());
        assertThat(clock.earliest()).isEqualTo(system.instant());
    }

    @Test
    void aSleepOfDaysIsFollowedAfterAMinuteAndDeletesAfterAnHour() {
        step("P3D");
        assertThat(clock.latest()).isEqualTo(system.instant());
        advance("PT59S");
        assertThat(clock.instant()).isEqualTo(START.plusSeconds(59));

        advance("PT1S");
        assertThat(clock.instant()).isEqualTo(system.instant());
        assertThat(clock.earliest()).isEqualTo(START.plusSeconds(60));

        advance("PT1H");
        assertThat(clock.earliest()).isEqualTo(system.instant());
    }

    @Test
    void jumpsThatAreTakenBackDoNotAddUp() {
        for (int jump = 0; jump < 30; jump++) {
            step("P2D");
            advance("PT50S");
            assertThat(clock.instant()).isBefore(START.plus(Duration.ofHours(1)));
            step("-P2D");
        }
    }

    @Test
    void aStepThatWasFollowedCanBeTakenBackAtOnce() {
        step("P365D");
        advance("PT15M");
        assertThat(clock.instant()).isEqualTo(system.instant());

        step("-P365D");

        assertThat(clock.instant()).isEqualTo(START.plus(Duration.ofMinutes(15)));
    }

    private void step(String by) {
        system.set(system.instant().plus(Duration.parse(by)).toString());
        clock.checkpoint();
    }

    private void advance(String time) {
        ticks += Duration.parse(time).toNanos();
        step(time);
    }
}
