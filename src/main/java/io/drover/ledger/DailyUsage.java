package io.drover.ledger;

import io.drover.store.Database;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each day's totals in the database, which are kept for good. All of it blocks. */
@Component
public final class DailyUsage {
    private record Cell(Dimension dimension, long day, String name) {}

    /** Every writer takes its row locks in this order, so that none can deadlock. */
    private static final Comparator<Cell> LOCK_ORDER =
            Comparator.comparing(Cell::dimension).thenComparingLong(Cell::day).thenComparing(Cell::name);

    private static final String ADD =
            "INSERT INTO usage_daily (dimension, day, name, %s) VALUES (?, ?, ?, %s) ON CONFLICT (dimension, day, name) DO UPDATE SET %s"
                    .formatted(each("@"), each("?"), each("@ = usage_daily.@ + excluded.@"));
    private static final String IN_SPAN =
            " FROM usage_daily WHERE dimension = :dimension AND day >= :first AND day < :end";

    private final Database database;

    public DailyUsage(Database database) {
        this.database = database;
    }

    public void add(List<CallRecord> calls) {
        Map<Cell, Totals> cells = new HashMap<>();
        for (CallRecord call : calls) {
            long day = call.day().toEpochDay();
            for (Dimension dimension : Dimension.values()) {
                dimension.tally(
                        call, name -> cells.computeIfAbsent(new Cell(dimension, day, name), cell -> new Totals()));
            }
        }
        database.batch(
                ADD,
                cells.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(LOCK_ORDER))
                        .toList(),
                entry -> {
                    Cell cell = entry.getKey();
                    List<Object> values =
                            new ArrayList<>(List.of(cell.dimension().label(), cell.day(), cell.name()));
                    values.addAll(entry.getValue().columns());
                    return values;
                });
    }

    /** What each name has cost from {@code first} on. */
    public Map<String, BigDecimal> costsSince(Dimension dimension, LocalDate first) {
        Map<String, BigDecimal> costs = new HashMap<>();
        select(
                        "SELECT name, SUM(cost_micros), SUM(cost_picos)" + IN_SPAN + " GROUP BY name",
                        dimension,
                        new Span(Span.startOf(first), Span.ALWAYS.to()))
                .query(row -> {
                    costs.put(row.getString(1), Totals.usd(row.getLong(2), row.getLong(3)));
                });
        return costs;
    }

    /** The {@code most} costliest names. */
    Map<UsageReport.Group, Totals> byName(Dimension dimension, Span days, int most) {
        return groups(select(
                        "SELECT name, NULL, " + each("SUM(@)") + IN_SPAN
                                + " GROUP BY name ORDER BY SUM(cost_micros) DESC LIMIT :most",
                        dimension,
                        days)
                .param("most", most));
    }

    /** The {@code most} costliest pairs of a name and a day. */
    Map<UsageReport.Group, Totals> byNameAndDay(Dimension dimension, Span days, int most) {
        return groups(select(
                        "SELECT name, day, " + each("@") + IN_SPAN + " ORDER BY cost_micros DESC LIMIT :most",
                        dimension,
                        days)
                .param("most", most));
    }

    /** Sessions are too many to add up whole. This finds the {@code most} that lead when only each day's {@code most} costliest are counted, and gives their full totals. */
    Map<UsageReport.Group, Totals> leadingSessions(Span span, int most) {
        List<Long> days = select("SELECT day" + IN_SPAN, Dimension.TOTAL, span)
                .query((row, number) -> row.getLong(1))
                .list();
        Map<String, Long> seen = new HashMap<>();
        for (long day : days) {
            database.jdbc()
                    .sql(
                            "SELECT name, cost_micros FROM usage_daily WHERE dimension = 'session' AND day = ? ORDER BY cost_micros DESC LIMIT ?")
                    .params(day, most)
                    .query(row -> {
                        seen.merge(row.getString(1), row.getLong(2), Long::sum);
                    });
        }
        List<String> leaders = seen.keySet().stream()
                .sorted(Comparator.<String, Long>comparing(seen::get).reversed())
                .limit(most)
                .toList();
        return leaders.isEmpty()
                ? new HashMap<>()
                : groups(database.jdbc()
                        .sql(
                                "SELECT name, NULL, " + each("SUM(@)")
                                        + " FROM usage_daily WHERE dimension = 'session' AND day IN (:days) AND name IN (:names) GROUP BY name")
                        .param("days", days)
                        .param("names", leaders));
    }

    private JdbcClient.StatementSpec select(String sql, Dimension dimension, Span days) {
        return database.jdbc()
                .sql(sql)
                .param("dimension", dimension.label())
                .param("first", days.firstDay())
                .param("end", days.endDay());
    }

    private static Map<UsageReport.Group, Totals> groups(JdbcClient.StatementSpec nameDayAndSums) {
        Map<UsageReport.Group, Totals> groups = new HashMap<>();
        nameDayAndSums.query(row -> {
            LocalDate day = row.getObject(2) instanceof Number number ? LocalDate.ofEpochDay(number.longValue()) : null;
            groups.put(new UsageReport.Group(row.getString(1), day), Totals.in(row, 3));
        });
        return groups;
    }

    /** The template once for each column, whose name takes the place of {@code @}. */
    private static String each(String template) {
        return Totals.COLUMNS.stream()
                .map(column -> template.replace("@", column))
                .collect(Collectors.joining(", "));
    }
}
