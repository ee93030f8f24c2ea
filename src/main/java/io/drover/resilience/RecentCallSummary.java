package io.drover.resilience;

import io.drover.common.FailureKind;
import io.drover.resilience.RecentCalls.Result;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a deployment's recent calls say about it.
 *
 * @param failedInARow how many of the very latest calls failed
 * @param unsteady whether failures have come more than once, or too few calls have succeeded since
 * @param blamesOneCaller whether one caller had all of the latest failures, while another was served
 * @param slow how many running calls have waited unusually long for an answer
 */
record RecentCallSummary(int calls, int failed, int failedInARow, boolean unsteady, boolean blamesOneCaller, int slow) {
    /** Fewer calls than this may be chance: a user who pressed Escape, or one odd request. */
    static final int CONCLUSIVE_CALLS = 3;

    /**
     * @param all the results, oldest first
     * @param servedCallers callers who have lately had an answer
     */
    static RecentCallSummary of(List<Result> all, List<String> servedCallers, int slow) {
        boolean silenceCounts = all.stream().filter(Result::unanswered).count() >= CONCLUSIVE_CALLS;
        List<Result> results = all.stream()
                .filter(result -> silenceCounts || !result.unanswered())
                .toList();
        int failed = (int) results.stream().filter(Result::failed).count();
        long incidents = IntStream.range(0, results.size())
                .filter(i -> results.get(i).failed()
                        && (i == 0 || !results.get(i - 1).failed()))
                .count();
        List<Result> latestFailures = tail(results, true);
        return new RecentCallSummary(
                results.size(),
                failed,
                latestFailures.size(),
                incidents > 1 || tail(results, false).size() < Math.min(failed, CONCLUSIVE_CALLS),
                blamesOneCaller(latestFailures, servedCallers),
                slow);
    }

    private static boolean blamesOneCaller(List<Result> failures, List<String> servedCallers) {
        List<String> callers = failures.stream().map(Result::caller).distinct().toList();
        boolean beforeAnyRequest = failures.stream()
                .map(Result::failure)
                .anyMatch(kind -> kind == FailureKind.UNREACHABLE || kind == FailureKind.NO_CREDENTIALS);
        return callers.size() == 1 && !beforeAnyRequest && !callers.containsAll(servedCallers);
    }

    /** Returns the unbroken run of failures, or of successes, at the end of the results. */
    private static List<Result> tail(List<Result> results, boolean failed) {
        int start = results.size();
        while (start > 0 && results.get(start - 1).failed() == failed) {
            start--;
        }
        return results.subList(start, results.size());
    }
}
