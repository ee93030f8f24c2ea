package io.drover.resilience;

import io.drover.common.FailureKind;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how a deployment's latest calls ended, and which still wait for an answer. It only informs operators, and
 * has no part in routing.
 */
public final class RecentCalls {
    /** @param message null if the provider's words were not kept */
    public record LastError(FailureKind kind, @Nullable String message, boolean quotesProvider, Instant time) {}

    /**
     * @param failure null after a success
     * @param unanswered whether the provider had reported no error, and had only been silent for unusually long
     */
    record Result(
            String callId,
            String caller,
            @Nullable FailureKind failure,
            boolean unanswered,
            long startMillis,
            long endMillis) {
        boolean failed() {
            return failure != null;
        }
    }

    /** One attempt. A later result of the same call replaces its earlier one, so that a call counts once. */
    public final class Entry {
        private final String callId;
        private final String caller;
        private final long startMillis = clock.millis();

        private Entry(String callId, String caller) {
            this.callId = callId;
            this.caller = caller;
        }

        public void succeed() {
            add(result(null, false), null);
        }

        public void fail(LastError error) {
            add(result(error.kind(), false), error);
        }

        /** Reports that the caller or Drover stopped waiting. That counts only if the wait was unusually long. */
        public void abandon(LastError error) {
            if (waitedMillis() > usualWaitMillis(MIN_ABANDONED_WAIT)) {
                add(result(error.kind(), true), error);
            }
        }

        public void stopWaiting() {
            synchronized (RecentCalls.this) {
                waiting.remove(this);
            }
        }

        private long waitedMillis() {
            return clock.millis() - startMillis;
        }

        private Result result(@Nullable FailureKind failure, boolean unanswered) {
            return new Result(callId, caller, failure, unanswered, startMillis, clock.millis());
        }
    }

    private static final int MAX_CALLS = 10;
    private static final Duration MAX_AGE = Duration.ofMinutes(15);
    private static final Duration MIN_ABANDONED_WAIT = Duration.ofMillis(1500);
    private static final Duration MIN_SLOW_WAIT = Duration.ofSeconds(10);

    private final Clock clock;
    private final Deque<Result> results = new ArrayDeque<>();
    private final Set<Entry> waiting = new HashSet<>();
    private @Nullable LastError lastError;

    // These two outlast the list of results, which one caller can fill with failures of its own making.
    private @Nullable Result lastSuccess;
    private @Nullable Result lastSuccessOfAnotherCaller;

    RecentCalls(Clock clock) {
        this.clock = clock;
    }

    public synchronized Entry begin(String callId, String caller) {
        Entry entry = new Entry(callId, caller);
        waiting.add(entry);
        return entry;
    }

    public synchronized @Nullable LastError lastError() {
        return lastError;
    }

    /** @param timeout how long a call may wait before it counts as failed, although it is still running */
    synchronized RecentCallSummary summarize(Duration timeout) {
        return RecentCallSummary.of(
                Stream.concat(results.stream().filter(this::isRecent), waitingLongerThan(timeout))
                        .toList(),
                recentSuccesses().map(Result::caller).toList(),
                (int) waitingLongerThan(MIN_SLOW_WAIT).count());
    }

    /** Forgets the results, and keeps the last error. */
    synchronized void clear() {
        results.clear();
    }

    private synchronized void add(Result result, @Nullable LastError error) {
        results.removeIf(earlier -> earlier.callId().equals(result.callId()));
        results.add(result);
        if (results.size() > MAX_CALLS) {
            results.remove();
        }
        if (error != null) {
            lastError = error;
            return;
        }
        if (lastSuccess != null && !lastSuccess.caller().equals(result.caller())) {
            lastSuccessOfAnotherCaller = lastSuccess;
        }
        lastSuccess = result;
    }

    /** A call that a later one has overtaken is left out, because the deployment is evidently answering. */
    private Stream<Result> waitingLongerThan(Duration least) {
        long limit = usualWaitMillis(least);
        long answeredAt = lastSuccess == null ? Long.MIN_VALUE : lastSuccess.startMillis();
        return waiting.stream()
                .filter(entry -> entry.startMillis >= answeredAt && entry.waitedMillis() > limit)
                .map(entry -> entry.result(FailureKind.TIMEOUT, true));
    }

    /** Returns twice the longest wait that a recent answer took, because some models think for minutes. */
    private synchronized long usualWaitMillis(Duration least) {
        return Stream.concat(results.stream().filter(result -> !result.failed()), recentSuccesses())
                .mapToLong(success -> 2 * (success.endMillis() - success.startMillis()))
                .reduce(least.toMillis(), Math::max);
    }

    private Stream<Result> recentSuccesses() {
        return Stream.concat(Stream.ofNullable(lastSuccess), Stream.ofNullable(lastSuccessOfAnotherCaller))
                .filter(this::isRecent);
    }

    private boolean isRecent(Result result) {
        return clock.millis() - result.endMillis() < MAX_AGE.toMillis();
    }
}
