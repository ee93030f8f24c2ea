package io.drover.gateway.upstream;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.model.ResilienceSettings;
import java.time.Duration;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** All the time limits of one attempt, on one timer, so that an event costs no more than reading the clock. */
final class AttemptTimeouts {
    private enum Stage {
        CONNECTING,
        /** For a whole reply, which may take as long as the call may. */
        AWAITING_REPLY,
        AWAITING_CONTENT,
        STREAMING,
        /** The caller is not reading, so the provider's silence means nothing. */
        PAUSED
    }

    private final Attempt attempt;
    private final ResilienceSettings limits;
    private final Consumer<CallFailure> onTimeout;
    private final Disposable.Swap timer = Disposables.swap();
    private Stage stage = Stage.CONNECTING;
    private long since = System.nanoTime();
    private long wakeAt;

    AttemptTimeouts(Attempt attempt, Consumer<CallFailure> onTimeout) {
        this.attempt = attempt;
        this.limits = attempt.target().model().resilience();
        this.onTimeout = onTimeout;
    }

    void start() {
        sleep();
    }

    void connected() {
        enter(attempt.call().summary().stream() ? Stage.AWAITING_CONTENT : Stage.AWAITING_REPLY);
    }

    /** The provider's ping is a sign of life before content, too. */
    void ping() {
        since = System.nanoTime();
    }

    void streaming() {
        enter(Stage.STREAMING);
    }

    void paused() {
        stage = Stage.PAUSED;
    }

    void stop() {
        timer.dispose();
    }

    private void enter(Stage next) {
        since = System.nanoTime();
        if (stage != next) {
            stage = next;
            if (since + patience().toNanos() - wakeAt < 0) {
                sleep();
            }
        }
    }

    private Duration patience() {
        return switch (stage) {
            case CONNECTING -> limits.connectTimeout();
            case AWAITING_CONTENT -> limits.firstContentTimeout();
            case STREAMING -> limits.idleTimeout();
            case AWAITING_REPLY, PAUSED -> attempt.call().resilience().totalTimeout();
        };
    }

    private void sleep() {
        long now = System.nanoTime();
        long nanos = Math.min(
                since + patience().toNanos() - now, attempt.call().timeLeft().toNanos());
        wakeAt = now + nanos;
        timer.update(attempt.call().scope().schedule(Duration.ofNanos(nanos), this::wake));
    }

    private void wake() {
        if (attempt.call().timeLeft().isNegative()) {
            // A provider is not at fault if it is still talking, or if most of the time was gone before it was asked.
            boolean talking = stage == Stage.STREAMING || stage == Stage.PAUSED;
            FailureKind kind = talking || attempt.startNanos() > attempt.elapsedNanos()
                    ? FailureKind.DEADLINE
                    : FailureKind.TIMEOUT;
            onTimeout.accept(kind.because("The call did not finish within total-timeout."));
        } else if (System.nanoTime() - since < patience().toNanos()) {
            sleep();
        } else if (stage == Stage.CONNECTING) {
            onTimeout.accept(FailureKind.UNREACHABLE.because("No connection was made within connect-timeout."));
        } else if (stage == Stage.STREAMING) {
            onTimeout.accept(
                    FailureKind.TIMEOUT.because("The provider's stream was silent for longer than idle-timeout."));
        } else if (stage == Stage.AWAITING_CONTENT && attempt.hasAlternative()) {
            onTimeout.accept(FailureKind.TIMEOUT.because("It sent no content within first-content-timeout."));
        } else {
            since = System.nanoTime();
            sleep();
        }
    }
}
