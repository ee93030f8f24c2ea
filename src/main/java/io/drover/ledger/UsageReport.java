package io.drover.ledger;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.FailureKind;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Generates reports of usage over a range of time. Whole days and hours come from their stored totals, and the rest is
 * summed from single calls. Generating a report blocks.
 */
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
    public record Result(List<Map.Entry<Group, UsageTotals>> rows, boolean complete) {}

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_SESSIONS = 100;
    private static final int SESSION_CANDIDATES = 300;
    private static final int MAX_GROUPS_IN_MEMORY = 50_000;
    private static final Duration SETTLING_PERIOD = Duration.ofHours(1);
    private static final Comparator<Map.Entry<Group, UsageTotals>> COSTLIEST_FIRST =
            Comparator.<Map.Entry<Group, UsageTotals>, BigDecimal>comparing(
                            row -> row.getValue().usd())
                    .thenComparingLong(row -> row.getValue().get(UsageTotals.Sum.CALLS))
                    .reversed()
                    .thenComparing(row -> row.getKey().name());

    private final UsageTotalsRepository totalsRepository;
    private final CallRepository callRepository;
    private final RetentionJob retentionJob;
    private final Clock clock;

    UsageReport(
            UsageTotalsRepository totalsRepository,
            CallRepository callRepository,
            RetentionJob retentionJob,
            Clock clock) {
        this.totalsRepository = totalsRepository;
        this.callRepository = callRepository;
        this.retentionJob = retentionJob;
        this.clock = clock;
    }

    /** Returns the rows in order of day, if the report has days, and then with the costliest first. */
    public Result generate(UsageDimension dimension, TimeRange requested, boolean byDay) {
        // No call lies in the future, so a range that reaches the present is extended, and can then use today's totals.
        TimeRange range = requested.to().isBefore(clock.instant())
                ? requested
                : new TimeRange(requested.from(), TimeRange.ALL_TIME.to());
        TimeRange days = range.alignInward(TotalsGranularity.DAY);
        List<UsageTotalsRepository.Slice> slices =
                new ArrayList<>(List.of(new UsageTotalsRepository.Slice(TotalsGranularity.DAY, days)));
        Map<Group, UsageTotals> groups = new HashMap<>();
        for (TimeRange partOfADay : range.minus(days)) {
            if (partOfADay.from().isBefore(retentionJob.cutoff())) {
                throw FailureKind.BAD_REQUEST.because(
                        "from and to must be dates where they lie further back than retention: only daily totals are kept that long.");
            }
            TimeRange hours = partOfADay.alignInward(TotalsGranularity.HOUR);
            slices.add(new UsageTotalsRepository.Slice(TotalsGranularity.HOUR, hours));
            for (TimeRange rest : partOfADay.minus(hours)) {
                TimeRange hour = TotalsGranularity.HOUR.containing(rest.from());
                if (isQuickerToSubtract(rest, hour)) {
                    slices.add(new UsageTotalsRepository.Slice(TotalsGranularity.HOUR, hour));
                    hour.minus(rest)
                            .forEach(outside -> sumSingleCalls(dimension, outside, byDay)
                                    .forEach((group, sums) -> groups.merge(group, sums.negated(), UsageTotals::plus)));
                } else {
                    mergeInto(groups, sumSingleCalls(dimension, rest, byDay));
                }
            }
        }
        if (dimension == UsageDimension.SESSION) {
            Set<String> candidates = findCandidateSessions(slices, groups);
            groups.keySet().removeIf(group -> !candidates.contains(group.name()));
            slices.forEach(slice -> mergeInto(groups, totalsRepository.findSessions(slice, candidates)));
            return toResult(groups, MAX_SESSIONS);
        }
        slices.forEach(
                slice -> mergeInto(groups, totalsRepository.findCostliest(dimension, slice, byDay, MAX_ROWS + 1)));
        return toResult(groups, MAX_ROWS);
    }

    /**
     * Returns whether a report may begin at this time of day. Beyond the retention period, only whole days can be asked
     * for.
     */
    public boolean hasHourlyTotalsFrom(Instant time) {
        return !time.isBefore(retentionJob.cutoff());
    }

    /**
     * Returns the sessions that cost most when only the costliest of each day or hour are counted. There are too many
     * sessions to add up all of them.
     */
    private Set<String> findCandidateSessions(
            List<UsageTotalsRepository.Slice> slices, Map<Group, UsageTotals> singleCallTotals) {
        Map<String, Long> costMicrosBySession = new HashMap<>();
        singleCallTotals.forEach(
                (group, sums) -> costMicrosBySession.put(group.name(), sums.get(UsageTotals.Sum.COST_MICROS)));
        for (UsageTotalsRepository.Slice slice : slices) {
            totalsRepository.forEachCostliestSession(
                    slice, SESSION_CANDIDATES, (name, cost) -> costMicrosBySession.merge(name, cost, Long::sum));
        }
        return costMicrosBySession.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(SESSION_CANDIDATES)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /**
     * Returns whether to take the hour's totals and subtract the calls outside {@code part}. Totals and calls are not
     * read together, so this is done only for an hour whose calls are no longer being added or deleted.
     */
    private boolean isQuickerToSubtract(TimeRange part, TimeRange hour) {
        return Duration.between(part.from(), part.to()).toMinutes() > 30
                && hour.from().isAfter(retentionJob.cutoff().plus(SETTLING_PERIOD))
                && hour.to().isBefore(clock.instant().minus(SETTLING_PERIOD));
    }

    private Map<Group, UsageTotals> sumSingleCalls(UsageDimension dimension, TimeRange range, boolean byDay) {
        // Repeated refusals have no rows in the calls table, so they come from the totals of each minute.
        Map<Group, UsageTotals> groups = totalsRepository.findCostliest(
                dimension, new UsageTotalsRepository.Slice(TotalsGranularity.MINUTE, range), byDay, MAX_ROWS + 1);
        callRepository.forEachIn(range, call -> {
            if (groups.size() > MAX_GROUPS_IN_MEMORY) {
                throw FailureKind.BAD_REQUEST.because(
                        "There are too many groups to add up part of an hour. Give from and to as whole hours.");
            }
            dimension.tally(
                    call,
                    name -> groups.computeIfAbsent(
                            new Group(name, byDay ? call.day() : null), group -> new UsageTotals()));
        });
        return groups;
    }

    private static void mergeInto(Map<Group, UsageTotals> groups, Map<Group, UsageTotals> more) {
        more.forEach((group, sums) -> groups.merge(group, sums, UsageTotals::plus));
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
