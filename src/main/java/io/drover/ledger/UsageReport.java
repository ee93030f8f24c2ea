package io.drover.ledger;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Failure;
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

/** Usage over a span of time. Whole days and hours come from their totals, and the rest from single calls. Blocks. */
@Component
public final class UsageReport {
    /** @param day absent where the span is not split into days */
    public record Group(String name, @Nullable LocalDate day) {}

    /** @param complete false if there were more groups than a report holds */
    public record Result(List<Map.Entry<Group, Totals>> rows, boolean complete) {}

    private static final int MOST_ROWS = 10_000;
    private static final int MOST_SESSIONS = 100;
    private static final int SESSION_CANDIDATES = 300;
    private static final int MOST_GROUPS_IN_MEMORY = 50_000;
    private static final Duration SETTLES_IN = Duration.ofHours(1);
    private static final Comparator<Map.Entry<Group, Totals>> COSTLIEST_FIRST =
            Comparator.<Map.Entry<Group, Totals>, BigDecimal>comparing(
                            row -> row.getValue().usd())
                    .thenComparingLong(row -> row.getValue().get(Totals.Sum.CALLS))
                    .reversed()
                    .thenComparing(row -> row.getKey().name());

    private final TotalsTable totals;
    private final CallTable calls;
    private final Retention retention;
    private final Clock clock;

    UsageReport(TotalsTable totals, CallTable calls, Retention retention, Clock clock) {
        this.totals = totals;
        this.calls = calls;
        this.retention = retention;
        this.clock = clock;
    }

    /** In order of day, where there are days, and then the costliest first. */
    public Result of(Dimension dimension, Span asked, boolean byDay) {
        // Nothing has happened after now, so the rest of today may as well be counted.
        Span span = asked.to().isBefore(clock.instant()) ? asked : new Span(asked.from(), Span.ALWAYS.to());
        Span days = span.whole(Grain.DAY);
        List<TotalsTable.Slice> slices = new ArrayList<>(List.of(new TotalsTable.Slice(Grain.DAY, days)));
        Map<Group, Totals> groups = new HashMap<>();
        for (Span partOfADay : span.around(days)) {
            if (partOfADay.from().isBefore(retention.horizon())) {
                throw Failure.BAD_REQUEST.because(
                        "from and to must be dates where they lie further back than retention: only daily totals are kept that long.");
            }
            Span hours = partOfADay.whole(Grain.HOUR);
            slices.add(new TotalsTable.Slice(Grain.HOUR, hours));
            for (Span rest : partOfADay.around(hours)) {
                Span hour = Grain.HOUR.containing(rest.from());
                if (isQuickerToSubtract(rest, hour)) {
                    slices.add(new TotalsTable.Slice(Grain.HOUR, hour));
                    hour.around(rest)
                            .forEach(outside -> tally(dimension, outside, byDay)
                                    .forEach((group, sums) -> groups.merge(group, sums.negated(), Totals::plus)));
                } else {
                    add(groups, tally(dimension, rest, byDay));
                }
            }
        }
        if (dimension == Dimension.SESSION) {
            Set<String> leaders = leadingSessions(slices, groups);
            groups.keySet().removeIf(group -> !leaders.contains(group.name()));
            slices.forEach(slice -> add(groups, totals.sessions(slice, leaders)));
            return costliest(groups, MOST_SESSIONS);
        }
        slices.forEach(slice -> add(groups, totals.costliest(dimension, slice, byDay, MOST_ROWS + 1)));
        return costliest(groups, MOST_ROWS);
    }

    /** Further back than retention, only whole days can be asked for. */
    public boolean hasHoursFrom(Instant time) {
        return !time.isBefore(retention.horizon());
    }

    /** Sessions are too many to add up whole. These lead when only the costliest of each day or hour are counted. */
    private Set<String> leadingSessions(List<TotalsTable.Slice> slices, Map<Group, Totals> ofSingleCalls) {
        Map<String, Long> micros = new HashMap<>();
        ofSingleCalls.forEach((group, sums) -> micros.put(group.name(), sums.get(Totals.Sum.COST_MICROS)));
        for (TotalsTable.Slice slice : slices) {
            totals.leadingSessions(slice, SESSION_CANDIDATES, (name, cost) -> micros.merge(name, cost, Long::sum));
        }
        return micros.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(SESSION_CANDIDATES)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Totals and calls are read one after the other, so this is only for an hour to which nothing is still happening. */
    private boolean isQuickerToSubtract(Span part, Span hour) {
        return Duration.between(part.from(), part.to()).toMinutes() > 30
                && hour.from().isAfter(retention.horizon().plus(SETTLES_IN))
                && hour.to().isBefore(clock.instant().minus(SETTLES_IN));
    }

    private Map<Group, Totals> tally(Dimension dimension, Span span, boolean byDay) {
        // Repeated refusals have no rows among the single calls.
        Map<Group, Totals> groups =
                totals.costliest(dimension, new TotalsTable.Slice(Grain.MINUTE, span), byDay, MOST_ROWS + 1);
        calls.forEachIn(span, call -> {
            if (groups.size() > MOST_GROUPS_IN_MEMORY) {
                throw Failure.BAD_REQUEST.because(
                        "There are too many groups to add up part of an hour. Give from and to as whole hours.");
            }
            dimension.tally(
                    call,
                    name -> groups.computeIfAbsent(new Group(name, byDay ? call.day() : null), group -> new Totals()));
        });
        return groups;
    }

    private static void add(Map<Group, Totals> groups, Map<Group, Totals> more) {
        more.forEach((group, sums) -> groups.merge(group, sums, Totals::plus));
    }

    private static Result costliest(Map<Group, Totals> groups, int most) {
        groups.values().removeIf(Totals::isEmpty);
        return new Result(
                groups.entrySet().stream()
                        .sorted(COSTLIEST_FIRST)
                        .limit(most)
                        .sorted(Comparator.comparing(
                                row -> requireNonNullElse(row.getKey().day(), LocalDate.EPOCH)))
                        .toList(),
                groups.size() <= most);
    }
}
