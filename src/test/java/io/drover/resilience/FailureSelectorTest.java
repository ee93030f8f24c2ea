package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which of several failures is reported to the caller. */
class FailureSelectorTest {

    private final FailureSelector selector = new FailureSelector();

    @ParameterizedTest(name = "{0} {1}, then {2} {3}")
    @CsvSource(textBlock = """
        Ax1, BREAKER_OPEN,    Bx1, SERVER_ERROR,  SERVER_ERROR
        Ax1, SERVER_ERROR,    Ay1, TIMEOUT,       TIMEOUT
        Ax1, SERVER_ERROR,    Bx1, KEY_REFUSED,   SERVER_ERROR
        Ax1, PROMPT_TOO_LONG, Bx1, SERVER_ERROR,  PROMPT_TOO_LONG
        Ax1, BREAKER_OPEN,    Bx1, QUEUE_FULL,    QUEUE_FULL
        Ax1, KEY_SET_ASIDE,   Bx1, BREAKER_OPEN,  BREAKER_OPEN
        Ax1, STATE_NOT_HELD,  Ax2, KEY_SET_ASIDE, KEY_SET_ASIDE
        Ax1, BREAKER_OPEN,    Bx1, INEXPRESSIBLE, BREAKER_OPEN
        """)
    void theMostInformativeFailureIsSelected(
            String first, String firstFailure, String second, String secondFailure, FailureKind expected) {
        add(first, firstFailure);
        add(second, secondFailure);

        assertThat(selector.select().failure().kind()).isEqualTo(expected);
    }

    @Test
    void ofOpenBreakersTheSoonestToProbeGivesTheWait() {
        add("Ax1", "BREAKER_OPEN:50");
        add("By1", "BREAKER_OPEN:7");

        assertThat(selector.select().failure().retryAfter()).hasSeconds(7);
        assertThat(selector.select().failure()).hasMessage("B at y could not answer. Its words.");
    }

    @Test
    void aBadRequestKeepsTheProvidersMessage() {
        add("Ax1", "PROMPT_TOO_LONG");

        assertThat(selector.select().failure()).hasMessage("Its words.");
    }

    @Test
    void anOverflowIsReportedInsteadOfAFallbacksRefusal() {
        CallFailure refusal = Targets.failure("BAD_REQUEST");
        assertThat(selector.selectFinal(Targets.named("Ax1"), refusal).failure())
                .isSameAs(refusal);

        add("Ax1", "PROMPT_TOO_LONG");

        assertThat(selector.selectFinal(Targets.named("Ax1"), refusal).failure().kind())
                .isEqualTo(FailureKind.PROMPT_TOO_LONG);
        assertThat(selector.selectFinal(Targets.named("Ax1"), Targets.failure("DEADLINE"))
                        .failure()
                        .kind())
                .isEqualTo(FailureKind.DEADLINE);
    }

    private void add(String target, String failure) {
        selector.add(Targets.named(target), Targets.failure(failure));
    }
}
