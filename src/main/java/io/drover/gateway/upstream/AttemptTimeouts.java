package io.drover.gateway.upstream;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.model.ResilienceSettings;
import java.time.Duration;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** Enforces all the timeouts of one attempt with a single timer, so that an event costs only one read of the clock. */
final class AttemptTimeouts {
    private enum Stage {
        CONNECTING,
        /** The attempt is waiting for a whole reply, which is limited only by the call's total timeout. */
        AWAITING_REPLY,
        AWAITING_CONTENT,
        STREAMING,
        /** Drover has stopped reading, for a slow caller or for memory, so the provider's silence does not count. */
        PAUSED
    }

    private final Attempt attempt;
    private final ResilienceSettings settings;
    private final Consumer<CallFailure> onTimeout;
    private final Disposable.Swap timer = Disposables.swap();
    private Stage stage = Stage.CONNECTING;
    private long lastActivityNanos = System.nanoTime();
    private long nextCheckNanos;

    AttemptTimeouts(Attempt attempt, Consumer<CallFailure> onTimeout) {
        this.attempt = attempt;
        this.settings = attempt.target().model().resilience();
        this.onTimeout = onTimeout;
    }

    void start() {
        scheduleCheck();
    }

    void onConnected() {
        enter(attempt.call().summary().stream() ? Stage.AWAITING_CONTENT : Stage.AWAITING_REPLY);
    }

    /** Restarts the current timeout. A ping shows that the provider is alive, even before the first content. */
    void onPing() {
        lastActivityNanos = System.nanoTime();
    }

    void onStreaming() {
        enter(Stage.STREAMING);
    }

    void onPaused() {
        stage = Stage.PAUSED;
    }

    void stop() {
        timer.dispose();
    }

    private void enter(Stage next) {
        lastActivityNanos = System.nanoTime();
        if (stage != next) {
            stage = next;
            if (lastActivityNanos + stageTimeout().toNanos() - nextCheckNanos < 0) {
                scheduleCheck();
            }
        }
    }

    private Duration stageTimeout() {
        return switch (stage) {
            case CONNECTING -> settings.connectTimeout();
            case AWAITING_CONTENT -> settings.firstContentTimeout();
            case STREAMING -> settings.idleTimeout();
            case AWAITING_REPLY, PAUSED -> attempt.call().resilience().totalTimeout();
        };
    }

    private void scheduleCheck() {
        long now = System.nanoTime();
        long nanos = Math.min(
                lastActivityNanos + stageTimeout().toNanos() - now,
                attempt.call().timeLeft().toNanos());
        nextCheckNanos = now + nanos;
        timer.update(attempt.call().scope().schedule(Duration.ofNanos(nanos), this::check));
    }

    private void check() {
        if (attempt.call().timeLeft().isNegative()) {
            // The provider is not at fault if it is still streaming, or if most of the time had passed before the
            // attempt.
            boolean responding = stage == Stage.STREAMING || stage == Stage.PAUSED;
            FailureKind kind = responding || attempt.startNanos() > attempt.elapsedNanos()
                    ? FailureKind.DEADLINE
                    : FailureKind.TIMEOUT;
            onTimeout.accept(kind.because("The call did not finish within total-timeout."));
        } else if (System.nanoTime() - lastActivityNanos < stageTimeout().toNanos()) {
            scheduleCheck();
        } else if (stage == Stage.CONNECTING) {
            onTimeout.accept(FailureKind.UNREACHABLE.because("No connection was made within connect-timeout."));
        } else if (stage == Stage.STREAMING) {
            onTimeout.accept(
                    FailureKind.TIMEOUT.because("The provider's stream was silent for longer than idle-timeout."));
        } else if (stage == Stage.AWAITING_CONTENT && attempt.hasAlternative()) {
            onTimeout.accept(FailureKind.TIMEOUT.because("It sent no content within first-content-timeout."));
        } else {
            lastActivityNanos = System.nanoTime();
            scheduleCheck();
        }
    }
}
