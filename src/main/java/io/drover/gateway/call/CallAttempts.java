package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.ledger.Bill;
import io.drover.resilience.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attempts that a call has sent to providers, and how far its failover has come. */
public final class CallAttempts {
    private final List<Attempt> sent = new ArrayList<>(2);
    private final TargetSkips skips = new TargetSkips();
    private @Nullable Attempt winner;
    private @Nullable Target failedTarget;
    private boolean lostTarget;
    private boolean queued;

    CallAttempts() {}

    public void add(Attempt attempt) {
        sent.add(attempt);
        skips.remove(attempt.target());
    }

    /** Returns the attempts that went to a provider. An attempt that a breaker or a limit held back is not among them. */
    public List<Attempt> sent() {
        return sent;
    }

    public boolean wasSentTo(Target target) {
        return sent.stream().anyMatch(attempt -> attempt.target().equals(target));
    }

    public TargetSkips skips() {
        return skips;
    }

    /** Returns the attempt whose reply the caller gets, or null if there is none. */
    public @Nullable Attempt winner() {
        return winner;
    }

    void setWinner(Attempt attempt) {
        winner = attempt;
    }

    /** Names the target whose failure the caller gets, which need not be the last one that was tried. */
    public void setFailedTarget(Target target) {
        failedTarget = target;
    }

    /**
     * Returns the attempt that decided the call: the one that answered, or else the one that ended in the call's failure.
     * There is none if Drover itself ended the call.
     */
    public Optional<Attempt> decisive(@Nullable CallFailure failure) {
        if (winner != null) {
            return Optional.of(winner);
        }
        return sent.stream()
                .filter(attempt -> failedTarget == null || attempt.target().equals(failedTarget))
                .filter(attempt -> failure == null || attempt.failedWith(kind -> kind == failure.kind()))
                .reduce((earlier, later) -> later);
    }

    public Bill bill() {
        return Bill.sum(sent, Attempt::bill);
    }

    /** Returns whether a target has failed the call or was out of service. */
    public boolean hasLostTarget() {
        return lostTarget;
    }

    public void markTargetLost() {
        lostTarget = true;
    }

    /** Returns whether the next attempt is waiting for provider quota or for budget. */
    public boolean isQueued() {
        return queued;
    }

    public void setQueued(boolean queued) {
        this.queued = queued;
    }
}
