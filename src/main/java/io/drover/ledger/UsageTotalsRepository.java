package io.drover.ledger;

import io.drover.store.Database;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads and writes the {@code usage_totals} table. Daily totals are never deleted, and shorter ones last for the
 * retention period. Every method but {@link #tally} blocks.
 */
@Component
public final class UsageTotalsRepository {
    /** A range of whole days, hours or minutes. */
    record Slice(TotalsGranularity granularity, TimeRange range) {}

    record RowKey(UsageDimension dimension, TotalsGranularity granularity, long startsAt, String name) {}

    /**
     * Every writer takes its row locks in this order, so that writers cannot deadlock. Replicas of other releases must
     * agree on it, so do not reorder the constants of the two enums.
     */
    private static final Comparator<RowKey> LOCK_ORDER = Comparator.comparing(RowKey::dimension)
            .thenComparing(RowKey::granularity)
            .thenComparingLong(RowKey::startsAt)
            .thenComparing(RowKey::name);

    private static final List<UsageDimension> DIMENSIONS = List.of(UsageDimension.values());
    private static final String UPSERT =
            """
        INSERT INTO usage_totals (dimension, grain, starts_at, name, %s) VALUES (?, ?, ?, ?, %s)
        ON CONFLICT (dimension, grain, starts_at, name) DO UPDATE SET %s""".formatted(forEachColumn("@"), forEachColumn("?"), forEachColumn("@ = usage_totals.@ + excluded.@"));
    private static final String FROM_SLICE =
            " FROM usage_totals WHERE dimension = :dimension AND grain = :grain AND starts_at >= :from AND starts_at < :to";
    private static final String FROM_SESSIONS = " FROM usage_totals WHERE dimension = 'session' AND grain = :grain";
    private static final String EPOCH_DAY = "starts_at / " + Duration.ofDays(1).toMillis();

    private final Database database;

    public UsageTotalsRepository(Database database) {
        this.database = database;
    }

    public void add(List<CallRecord> calls) {
        Map<RowKey, UsageTotals> hours = new HashMap<>();
        calls.forEach(
                call -> tally(call, TotalsGranularity.HOUR, TotalsGranularity.HOUR.startOf(call.startedAt()), hours));
        add(hours);
    }

    /** Adds the call to its row for each dimension in {@code rows}. This method does not use the database. */
    static void tally(CallRecord call, TotalsGranularity granularity, long startsAt, Map<RowKey, UsageTotals> rows) {
        for (UsageDimension dimension : DIMENSIONS) {
            dimension.tally(
                    call,
                    UsageFilter.NONE,
                    name -> rows.computeIfAbsent(
                            new RowKey(dimension, granularity, startsAt, name), key -> new UsageTotals()));
        }
    }

    /** Adds these sums to their own rows, and to the rows of the hours and days that contain them. */
    void add(Map<RowKey, UsageTotals> sums) {
        Map<RowKey, UsageTotals> rows = new TreeMap<>(LOCK_ORDER);
        sums.forEach((key, totals) -> {
            rows.merge(key, totals, UsageTotals::plus);
            for (TotalsGranularity longer : EnumSet.range(key.granularity(), TotalsGranularity.DAY)) {
                if (longer != key.granularity()) {
                    RowKey enclosing = new RowKey(key.dimension(), longer, longer.startOf(key.startsAt()), key.name());
                    rows.merge(enclosing, totals, UsageTotals::plus);
                }
            }
        });
        database.batch(UPSERT, rows.entrySet(), entry -> {
            RowKey key = entry.getKey();
            List<Object> values = new ArrayList<>(
                    List.of(key.dimension().label(), key.granularity().label, key.startsAt(), key.name()));
            values.addAll(entry.getValue().columnValues());
            return values;
        });
    }

    /** Returns what each group has cost since the start of {@code firstDay}. */
    public Map<String, BigDecimal> costsSince(UsageDimension dimension, LocalDate firstDay) {
        Map<String, BigDecimal> costs = new HashMap<>();
        Slice days =
                new Slice(TotalsGranularity.DAY, new TimeRange(TimeRange.startOf(firstDay), TimeRange.ALL_TIME.to()));
        select("SELECT name, SUM(cost_micros), SUM(cost_picos)" + FROM_SLICE + " GROUP BY name", dimension, days)
                .query(row -> {
                    costs.put(row.getString(1), UsageTotals.usd(row.getLong(2), row.getLong(3)));
                });
        return costs;
    }

    /**
     * Returns up to {@code maxRows} of the costliest groups. If {@code byDay} is set, each day of a name is a group.
     */
    Map<UsageReport.Group, UsageTotals> findCostliest(
            UsageDimension dimension, UsageFilter filter, Slice slice, boolean byDay, int maxRows) {
        Set<String> names = filter.names().getOrDefault(dimension, Set.of());
        String source = FROM_SLICE + (names.isEmpty() ? "" : " AND name IN (:names)");
        String sql = "SELECT name, %s, %s%s GROUP BY %s ORDER BY SUM(cost_micros) DESC LIMIT :most"
                .formatted(byDay ? EPOCH_DAY : "NULL", forEachColumn("SUM(@)"), source, byDay ? "2, 1" : "1");
        return readGroups(select(sql, dimension, slice).param("names", names).param("most", maxRows));
    }

    List<String> findNames(UsageDimension dimension, Slice slice) {
        return select("SELECT DISTINCT name" + FROM_SLICE, dimension, slice)
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** Gives the consumer the name and cost of the {@code maxRows} costliest sessions of each day or hour. */
    void forEachCostliestSession(Slice slice, int maxRows, ObjLongConsumer<String> costMicrosConsumer) {
        for (long start : periodStartsIn(slice)) {
            database.jdbc()
                    .sql("SELECT name, cost_micros" + FROM_SESSIONS
                            + " AND starts_at = :start ORDER BY cost_micros DESC LIMIT :most")
                    .params(Map.of("grain", slice.granularity().label, "start", start, "most", maxRows))
                    .query(row -> {
                        costMicrosConsumer.accept(row.getString(1), row.getLong(2));
                    });
        }
    }

    Map<UsageReport.Group, UsageTotals> findSessions(Slice slice, Set<String> names) {
        List<Long> starts = periodStartsIn(slice);
        return starts.isEmpty() || names.isEmpty()
                ? Map.of()
                : readGroups(database.jdbc()
                        .sql("SELECT name, NULL, " + forEachColumn("SUM(@)") + FROM_SESSIONS
                                + " AND starts_at IN (:starts) AND name IN (:names) GROUP BY name")
                        .params(Map.of("grain", slice.granularity().label, "starts", starts, "names", names)));
    }

    /**
     * Deletes the totals of the oldest hour and of the minutes up to its end, if that hour began before {@code time}.
     */
    void deleteOldestHourBefore(Instant time) {
        List<Long> oldest = select(
                        "SELECT starts_at" + FROM_SLICE + " ORDER BY starts_at LIMIT 1",
                        UsageDimension.TOTAL,
                        new Slice(TotalsGranularity.HOUR, new TimeRange(Instant.EPOCH, time)))
                .query((row, number) -> row.getLong(1))
                .list();
        for (long start : oldest) {
            database.jdbc()
                    .sql(
                            "DELETE FROM usage_totals WHERE dimension IN (:all) AND grain IN ('hour', 'minute') AND starts_at < :end")
                    .param("all", DIMENSIONS.stream().map(UsageDimension::label).toList())
                    .param("end", start + Duration.ofHours(1).toMillis())
                    .update();
        }
    }

    /** Returns the start of each day or hour in the slice that had calls. */
    private List<Long> periodStartsIn(Slice slice) {
        return select("SELECT starts_at" + FROM_SLICE, UsageDimension.TOTAL, slice)
                .query((row, number) -> row.getLong(1))
                .list();
    }

    private JdbcClient.StatementSpec select(String sql, UsageDimension dimension, Slice slice) {
        return database.jdbc()
                .sql(sql)
                .param("dimension", dimension.label())
                .param("grain", slice.granularity().label)
                .param("from", slice.range().from().toEpochMilli())
                .param("to", slice.range().to().toEpochMilli());
    }

    private static Map<UsageReport.Group, UsageTotals> readGroups(JdbcClient.StatementSpec nameDayAndSums) {
        Map<UsageReport.Group, UsageTotals> groups = new HashMap<>();
        nameDayAndSums.query(row -> {
            LocalDate day = row.getObject(2) instanceof Number number ? LocalDate.ofEpochDay(number.longValue()) : null;
            groups.put(new UsageReport.Group(row.getString(1), day), UsageTotals.read(row, 3));
        });
        return groups;
    }

    /**
     * Repeats the template for each column, with the column's name in place of {@code @}, and joins the results with
     * commas.
     */
    private static String forEachColumn(String template) {
        return UsageTotals.COLUMNS.stream()
                .map(column -> template.replace("@", column))
                .collect(Collectors.joining(", "));
    }
}
