package io.drover.ledger;

import static java.util.Objects.requireNonNullElse;

import io.drover.catalog.LiveConfig;
import io.drover.conversation.Failure;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Usage over a span of time. Whole days come from the daily totals, and parts of a day from the single calls. Blocks. */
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
    private static final Comparator<Map.Entry<Group, Totals>> COSTLIEST_FIRST =
            Comparator.<Map.Entry<Group, Totals>, BigDecimal>comparing(
                            row -> row.getValue().usd())
                    .thenComparingLong(row -> row.getValue().get(Totals.Sum.CALLS))
                    .reversed()
                    .thenComparing(row -> row.getKey().name());

    private final DailyUsage daily;
    private final CallTable calls;
    private final LiveConfig config;
    private final Clock clock;

    UsageReport(DailyUsage daily, CallTable calls, LiveConfig config, Clock clock) {
        this.daily = daily;
        this.calls = calls;
        this.config = config;
        this.clock = clock;
    }

    /** In order of day, where there are days, and then the costliest first. */
    public Result of(Dimension dimension, Span asked, boolean byDay) {
        // Nothing has happened after now, so the rest of today may as well be counted.
        Span span = asked.to().isBefore(clock.instant()) ? asked : new Span(asked.from(), Span.ALWAYS.to());
        Span days = span.wholeDays();
        Map<Group, Totals> groups = byDay
                ? daily.byNameAndDay(dimension, days, MOST_ROWS + 1)
                : dimension == Dimension.SESSION
                        ? daily.leadingSessions(days, SESSION_CANDIDATES)
                        : daily.byName(dimension, days, MOST_ROWS + 1);
        addCalls(groups, dimension, new Span(span.from(), days.from()), byDay);
        addCalls(groups, dimension, new Span(days.to(), span.to()), byDay);
        int most = dimension == Dimension.SESSION ? MOST_SESSIONS : MOST_ROWS;
        return new Result(
                groups.entrySet().stream()
                        .sorted(COSTLIEST_FIRST)
                        .limit(most)
                        .sorted(Comparator.comparing(
                                row -> requireNonNullElse(row.getKey().day(), LocalDate.EPOCH)))
                        .toList(),
                groups.size() <= most);
    }

    private void addCalls(Map<Group, Totals> groups, Dimension dimension, Span span, boolean byDay) {
        if (!span.from().isBefore(span.to())) {
            return;
        }
        if (span.from()
                .isBefore(clock.instant().minus(config.current().settings().retention()))) {
            throw Failure.BAD_REQUEST.because(
                    "from and to must be dates where they lie further back than retention: only daily totals are kept that long.");
        }
        calls.forEachIn(span, call -> {
            if (groups.size() > MOST_GROUPS_IN_MEMORY) {
                throw Failure.BAD_REQUEST.because(
                        "There are too many groups to add up part of a day. Give from and to as dates.");
            }
            dimension.tally(
                    call,
                    name -> groups.computeIfAbsent(new Group(name, byDay ? call.day() : null), group -> new Totals()));
        });
    }
}
