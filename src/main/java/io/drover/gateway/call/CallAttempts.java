package io.drover.gateway.call;

import io.drover.ledger.Bill;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attempts that a call has sent to providers, and how far its failover has come. */
public final class CallAttempts {
    private final List<Attempt> sent = new ArrayList<>(2);
    private @Nullable Attempt winner;
    private boolean lostTarget;
    private boolean queued;

    CallAttempts() {}

    public void add(Attempt attempt) {
        sent.add(attempt);
    }

    /** Returns the attempts that went to a provider. An attempt that a breaker or a limit held back is not among them. */
    public List<Attempt> sent() {
        return sent;
    }

    /** Returns the attempt whose reply the caller gets, or null if there is none. */
    public @Nullable Attempt winner() {
        return winner;
    }

    void setWinner(Attempt attempt) {
        winner = attempt;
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
