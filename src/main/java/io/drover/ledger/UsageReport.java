package io.drover.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.FailureKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Generates reports of usage over a range of time. Generating a report blocks. */
@Component
public final class UsageReport {
    /**
     * What one row of a report is about.
     *
     * @param day null if the report is not split into days
     */
    public record Group(String name, @Nullable LocalDate day) {}

    /**
     * The rows of a report.
     *
     * @param complete false if there were more groups than a report may hold
     */
    public record Result(List<Map.Entry<Group, UsageTotals>> rows, boolean complete) {
        /** Returns the same rows, with each group named after its day. */
        public Result namedByDay() {
            return new Result(
                    rows.stream()
                            .map(row -> {
                                LocalDate day = row.getKey().day();
                                return Map.entry(new Group(String.valueOf(day), day), row.getValue());
                            })
                            .toList(),
                    complete);
        }
    }

    static final int MAX_ROWS = 10_000;
    private static final int MAX_SESSIONS = 100;
    private static final int MAX_SINGLE_CALLS = 500_000;

    private static final Comparator<Map.Entry<Group, UsageTotals>> COSTLIEST_FIRST =
            Comparator.<Map.Entry<Group, UsageTotals>, BigDecimal>comparing(
                            row -> row.getValue().usd())
                    .thenComparingLong(row -> row.getValue().get(UsageTotals.Sum.CALLS))
                    .reversed()
                    .thenComparing(row -> row.getKey().name());

    private final UsageAggregator aggregator;
    private final TeamSpellings teamSpellings;
    private final RetentionJob retentionJob;

    UsageReport(UsageAggregator aggregator, TeamSpellings teamSpellings, RetentionJob retentionJob) {
        this.aggregator = aggregator;
        this.teamSpellings = teamSpellings;
        this.retentionJob = retentionJob;
    }

    /**
     * Returns the rows in order of day, if the report has days, and then with the costliest first.
     *
     * @param wanted the name that a call must have in some of {@link UsageFilter#DIMENSIONS}
     */
    public Result generate(
            UsageDimension dimension, Map<UsageDimension, String> wanted, TimeRange range, boolean byDay) {
        Map<UsageDimension, Set<String>> names = new EnumMap<>(UsageDimension.class);
        wanted.forEach((filtered, name) ->
                names.put(filtered, filtered == UsageDimension.TEAM ? teamSpellings.of(name, range) : Set.of(name)));
        Map<Group, UsageTotals> groups = sum(dimension, new UsageFilter(names), range, byDay);
        return toResult(
                dimension == UsageDimension.TEAM ? regroup(groups, teamSpellings.preferredIn(range)) : groups,
                dimension == UsageDimension.SESSION ? MAX_SESSIONS : MAX_ROWS);
    }

    /**
     * Returns whether a report may begin at this time of day. Beyond the retention period, only whole days can be asked
     * for.
     */
    public boolean hasHourlyTotalsFrom(Instant time) {
        return !time.isBefore(retentionJob.cutoff());
    }

    /** Uses the stored totals unless the report needs two dimensions at once, which only single calls have. */
    private Map<Group, UsageTotals> sum(UsageDimension dimension, UsageFilter filter, TimeRange range, boolean byDay) {
        Set<UsageDimension> filtered = filter.names().keySet();
        if (filtered.isEmpty() || filtered.equals(Set.of(dimension))) {
            return aggregator.sumTotals(dimension, filter, range, byDay);
        }
        if (filtered.size() == 1 && dimension == UsageDimension.TOTAL) {
            return regroup(aggregator.sumTotals(filtered.iterator().next(), filter, range, byDay), name -> "");
        }
        requireReadableCalls(filter, range);
        return aggregator.sumCalls(dimension, filter, range, byDay);
    }

    /**
     * Refuses a report whose calls may have been deleted, or are too many to read. A call must match every part of the
     * filter, so the totals of any one part can show that neither is so.
     */
    private void requireReadableCalls(UsageFilter filter, TimeRange range) {
        Instant cutoff = retentionJob.cutoff();
        boolean mayBeDeleted = range.from().isBefore(cutoff);
        long mostCalls = Long.MAX_VALUE;
        for (UsageDimension filtered : filter.names().keySet()) {
            Map<Group, UsageTotals> days = aggregator.sumTotals(filtered, filter.only(filtered), range, true);
            mayBeDeleted &= days.keySet().stream()
                    .anyMatch(group ->
                            TimeRange.startOf(requireNonNull(group.day())).isBefore(cutoff));
            mostCalls = Math.min(
                    mostCalls,
                    days.values().stream()
                            .mapToLong(day -> day.get(UsageTotals.Sum.CALLS))
                            .sum());
        }
        if (mayBeDeleted) {
            throw FailureKind.BAD_REQUEST.because(
                    "from must be after %s: with this filter and group_by, the report is added up from single calls, which are kept only as long as retention says."
                            .formatted(cutoff.truncatedTo(ChronoUnit.SECONDS)));
        }
        if (mostCalls > MAX_SINGLE_CALLS) {
            throw FailureKind.BAD_REQUEST.because(
                    "With this filter and group_by, the report is added up from single calls, and there are more than %d. Give a shorter period."
                            .formatted(MAX_SINGLE_CALLS));
        }
    }

    private static Map<Group, UsageTotals> regroup(Map<Group, UsageTotals> groups, UnaryOperator<String> newName) {
        Map<Group, UsageTotals> merged = new HashMap<>();
        groups.forEach((group, sums) ->
                merged.merge(new Group(newName.apply(group.name()), group.day()), sums, UsageTotals::plus));
        return merged;
    }

    private static Result toResult(Map<Group, UsageTotals> groups, int maxRows) {
        groups.values().removeIf(UsageTotals::isEmpty);
        return new Result(
                groups.entrySet().stream()
                        .sorted(COSTLIEST_FIRST)
                        .limit(maxRows)
                        .sorted(Comparator.comparing(
                                row -> requireNonNullElse(row.getKey().day(), LocalDate.EPOCH)))
                        .toList(),
                groups.size() <= maxRows);
    }
}
