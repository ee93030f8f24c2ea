package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.model.ResilienceSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which step follows each failure. Target names are explained in {@link Targets}. */
class FailoverPolicyTest {

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    /**
     * Each attempt ends with the next failure in the list. In the steps, ~ marks a backoff and *
     * marks a new connection.
     */
    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
        # targets           | failures                          | steps
        Ax1 Ax2 Ay1 Bx1     | SERVER_ERROR DROPPED SERVER_ERROR | Ax1 Ax2 Ay1 Bx1
        Ax1 Ax2 Bx1         | BAD_REQUEST                       | Ax1 400
        Ax1 Ax2 Bx1         | DEADLINE                          | Ax1 504
        Ax1 Ax2 Bx1         | KEY_REFUSED                       | Ax1 Ax2
        Ax1 Ax2 Bx1         | KEY_FORBIDDEN                     | Ax1 Ax2
        Ax1 Ax2 Bx1         | KEY_SET_ASIDE                     | Ax1 Ax2
        Ax1 Ax2 Bx1         | OUT_OF_MONEY                      | Ax1 Ax2
        Ax1 Ax2 Bx1         | MODEL_MISSING                     | Ax1 Ax2
        Ax1 Ax2 Bx1         | STATE_NOT_HELD                    | Ax1 Ax2
        Ax1 Ax2 Bx1         | TOO_LARGE_FOR_PROVIDER            | Ax1 Ax2
        Ax1 Ax2 Bx1         | RATE_LIMITED NO_QUOTA             | Ax1 Ax2 Bx1
        Ax1 Ax2 Ay1         | BREAKER_OPEN                      | Ax1 Ay1
        Ax1 Ax2 Ay1         | POOL_FULL                         | Ax1 Ay1
        Ax1 Ax2 Ay1         | BAD_REPLY                         | Ax1 Ay1
        Ax1 Ax2 Ay1         | INEXPRESSIBLE                     | Ax1 Ay1
        Ax1 Ax2 Ay1         | NO_CAPACITY                       | Ax1 Ay1
        Ax1 Ay1 Bx1         | PROMPT_TOO_LONG                   | Ax1 Bx1
        Ax1 Bx1             | STALE_CONNECTION DROPPED          | Ax1 *Ax1 Bx1
        # Another key would wait just as long, so it comes last.
        Ax1 Ax2 Bx1         | TIMEOUT SERVER_ERROR              | Ax1 Bx1 Ax2
        Ax1 Ax2 Bx1         | UNREACHABLE SERVER_ERROR          | Ax1 Bx1 Ax2
        # A pool of keys leaves an attempt for each other deployment.
        Ax1 Ax2 Ax3 Ay1 Az1 Bx1 | DROPPED DROPPED DROPPED DROPPED | Ax1 Ax2 Ay1 Az1 Bx1
        # With no other target left.
        Ax1                 | DROPPED DROPPED DROPPED DROPPED DROPPED | Ax1 ~Ax1 ~Ax1 ~Ax1 ~Ax1 502
        Ax1 Bx1             | SERVER_ERROR SERVER_ERROR         | Ax1 Bx1 ~Bx1
        Ax1 Bx1             | SERVER_ERROR KEY_REFUSED          | Ax1 Bx1 ~Ax1
        Ax1                 | TIMEOUT                           | Ax1 ~Ax1
        Ax1                 | KEY_REFUSED                       | Ax1 502
        Ax1                 | PROMPT_TOO_LONG                   | Ax1 400
        Ax1                 | QUEUE_FULL                        | Ax1 429
        Ax1 Bx1             | BREAKER_OPEN BREAKER_OPEN         | Ax1 Bx1 503
        Ax1 Bx1             | RATE_LIMITED:5 NO_QUOTA           | Ax1 Bx1 queue(Ax1,Bx1)
        Ax1                 | RATE_LIMITED:31                   | Ax1 429
        Ax1 Bx1             | RATE_LIMITED:31 SERVER_ERROR      | Ax1 Bx1 ~Bx1
        # A 5xx may ask for a wait, too.
        Ax1 Bx1             | SERVER_ERROR SERVER_ERROR:5       | Ax1 Bx1 ~Ax1
        Ax1 Bx1             | SERVER_ERROR:9 SERVER_ERROR:5     | Ax1 Bx1 ~Bx1
        Ax1                 | SERVER_ERROR:31                   | Ax1 502
        # A 429 uses no attempt.
        Ax1 Ax2 Ax3 Ay1 Ay2 Ay3 | RATE_LIMITED RATE_LIMITED RATE_LIMITED RATE_LIMITED RATE_LIMITED | Ax1 Ax2 Ax3 Ay1 Ay2 Ay3
        # Nor does a canary, which has one chance and never speaks for the call.
        Ac1 Ac2 Ax1         | BAD_REQUEST                       | Ac1 Ax1
        Ac1 Ax1             | RATE_LIMITED KEY_REFUSED          | Ac1 Ax1 502
        Ac1 Ax1             | DROPPED DROPPED DROPPED DROPPED DROPPED | Ac1 Ax1 ~Ax1 ~Ax1 ~Ax1 ~Ax1
        """)
    void eachFailureLeadsToItsNextStep(String targets, String failures, String steps) {
        FailoverPolicy policy = policyFor(targets, 0);
        Instant now = START;
        FailoverPolicy.Step step = policy.next(now);
        StringJoiner taken = new StringJoiner(" ").add(describe(step));
        for (String failure : failures.split(" ", -1)) {
            now = now.plusMillis(1);
            policy.onFailure(((FailoverPolicy.Try) step).target(), Targets.failure(failure), now);
            step = policy.next(now);
            taken.add(describe(step));
        }

        assertThat(taken).hasToString(steps);
    }

    @ParameterizedTest
    @CsvSource({"0, 100", "1, 200"})
    void backoffDoublesAndIsJittered(double jitter, long first) {
        FailoverPolicy policy = policyFor("Ax1", jitter);
        List<Long> waits = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            FailoverPolicy.Try next = (FailoverPolicy.Try) policy.next(START);
            waits.add(next.delay().toMillis());
            policy.onFailure(next.target(), Targets.failure("SERVER_ERROR"), START);
        }

        assertThat(waits).containsExactly(0L, first, 2 * first, 4 * first);
    }

    @Test
    void retryAfterOfServerErrorsIsHonouredUntilTheWaitsAddUpToQueueTimeout() {
        FailoverPolicy policy = policyFor("Ax1", 0);
        Target only = ((FailoverPolicy.Try) policy.next(START)).target();

        policy.onFailure(only, Targets.failure("SERVER_ERROR:20"), START);
        assertThat(((FailoverPolicy.Try) policy.next(START)).delay()).hasMillis(20_100);

        Instant later = START.plusSeconds(21);
        policy.onFailure(only, Targets.failure("SERVER_ERROR:20"), later);
        assertThat(((FailoverPolicy.GiveUp) policy.next(later)).failure().retryAfter())
                .hasSeconds(20);
    }

    @Test
    void queueTimeoutCountsFromTheFirstWaitHoweverOftenTheCallIsRefused() {
        FailoverPolicy policy = policyFor("Ax1", 0);
        Target only = ((FailoverPolicy.Try) policy.next(START)).target();
        FailoverPolicy.Queue queue = new FailoverPolicy.Queue(List.of(only), START, START.plusSeconds(30));

        for (int second : new int[] {0, 12}) {
            policy.onFailure(only, Targets.failure("RATE_LIMITED:12"), START.plusSeconds(second));
            assertThat(policy.next(START.plusSeconds(second))).isEqualTo(queue);
            policy.markRunning(only);
        }
        policy.onFailure(only, Targets.failure("RATE_LIMITED:12"), START.plusSeconds(24));

        assertThat(((FailoverPolicy.GiveUp) policy.next(START.plusSeconds(24)))
                        .failure()
                        .retryAfter())
                .hasSeconds(12);
    }

    @ParameterizedTest
    @CsvSource({"RATE_LIMITED:5, true", "RATE_LIMITED:3600, false", "SERVER_ERROR, false", "KEY_REFUSED, false"})
    void aSlowTargetIsGivenUpOnlyForOneThatCanStillAnswer(String firstFailure, boolean givenUp) {
        FailoverPolicy policy = policyFor("Ax1 Bx1", 0);
        policy.onFailure(((FailoverPolicy.Try) policy.next(START)).target(), Targets.failure(firstFailure), START);
        Target slow = ((FailoverPolicy.Try) policy.next(START)).target();

        assertThat(policy.hasAlternative(slow, any -> true, START)).isEqualTo(givenUp);
    }

    @Test
    void aHedgeGoesToAnotherDeploymentOfTheSameModel() {
        FailoverPolicy policy = policyFor("Ax1 Ax2 Ay1 Bz1", 0);
        Target running = ((FailoverPolicy.Try) policy.next(START)).target();

        assertThat(policy.hedgeTargetsFor(running)).map(Targets::nameOf).containsExactly("Ay1");
    }

    private static FailoverPolicy policyFor(String targets, double jitter) {
        return new FailoverPolicy(
                Stream.of(targets.split(" ", -1)).map(Targets::named).toList(),
                ResilienceSettings.DEFAULTS,
                () -> jitter);
    }

    private static String describe(FailoverPolicy.Step step) {
        if (step instanceof FailoverPolicy.Try next) {
            return (next.delay().isZero() ? "" : "~") + (next.reconnect() ? "*" : "") + Targets.nameOf(next.target());
        }
        if (step instanceof FailoverPolicy.Queue queue) {
            return queue.targets().stream().map(Targets::nameOf).collect(Collectors.joining(",", "queue(", ")"));
        }
        return Integer.toString(((FailoverPolicy.GiveUp) step).failure().kind().status());
    }
}
