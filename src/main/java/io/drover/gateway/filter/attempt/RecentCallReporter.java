package io.drover.gateway.filter.attempt;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.resilience.RecentCalls;
import io.drover.resilience.RecentCalls.LastError;
import java.time.Clock;
import java.util.EnumSet;
import java.util.Set;

/** Reports one attempt to its deployment's recent calls, unless its result says nothing about the deployment. */
final class RecentCallReporter {
    /** These open no breaker, but a deployment that gives nothing else is of no use. */
    private static final Set<FailureKind> REFUSALS = EnumSet.of(
            FailureKind.RATE_LIMITED,
            FailureKind.KEY_REFUSED,
            FailureKind.KEY_FORBIDDEN,
            FailureKind.OUT_OF_MONEY,
            FailureKind.MODEL_MISSING,
            FailureKind.NO_CREDENTIALS);

    private final Attempt attempt;
    private final Clock clock;
    private final RecentCalls.Entry entry;

    /** A server that cannot count tokens may serve its model well. */
    private final boolean counts;

    RecentCallReporter(Attempt attempt, RecentCalls recentCalls, Clock clock) {
        this.attempt = attempt;
        this.clock = clock;
        this.entry =
                recentCalls.begin(attempt.call().id(), attempt.call().caller().keyId());
        this.counts = attempt.call().endpoint().operation() != Operation.COUNT_TOKENS;
    }

    void onFirstContent() {
        entry.stopWaiting();
        // The filters also complete without an error for an attempt that was given up before it was sent.
        if (counts && !attempt.failedWith(kind -> true)) {
            entry.succeed();
        }
    }

    void onEnd(AttemptOutcome outcome) {
        entry.stopWaiting();
        CallFailure failure = outcome.failure();
        if (failure == null || !counts) {
            return;
        }
        FailureKind kind = failure.kind();
        if (kind.isProviderFault() || REFUSALS.contains(kind)) {
            entry.fail(errorOf(failure, outcome));
        } else if ((kind == FailureKind.CANCELLED || kind == FailureKind.DEADLINE) && !outcome.hadContent()) {
            String message = "It had not answered when the call was given up, after %d ms."
                    .formatted(outcome.elapsedNanos() / 1_000_000);
            entry.abandon(new LastError(FailureKind.TIMEOUT, message, false, clock.instant()));
        }
    }

    /** The provider's words are taken as the ledger keeps them: short, without secrets, and only if that is allowed. */
    private LastError errorOf(CallFailure failure, AttemptOutcome outcome) {
        boolean quotesProvider = attempt.progress().hasProviderError();
        String message = quotesProvider ? outcome.providerReply().message() : failure.getMessage();
        return new LastError(failure.kind(), message.isEmpty() ? null : message, quotesProvider, clock.instant());
    }
}
