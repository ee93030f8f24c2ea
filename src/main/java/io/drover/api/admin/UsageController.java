package io.drover.api.admin;

import io.drover.api.QueryParameters;
import io.drover.common.FailureKind;
import io.drover.ledger.TimeRange;
import io.drover.ledger.UsageDimension;
import io.drover.ledger.UsageFilter;
import io.drover.ledger.UsageReport;
import io.drover.store.Database;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import reactor.core.publisher.Mono;

/** Serves {@code /admin/usage}, which reports grouped usage and cost as JSON or CSV. */
@AdminController
class UsageController {
    /**
     * @param complete false if there were too many groups, in which case the report has the most
     * expensive ones
     */
    record Report(List<UsageRow> data, boolean complete) {}

    private static final String DAY = "day";
    private static final List<String> GROUPINGS = Stream.concat(
                    Stream.of(UsageDimension.values()).map(UsageDimension::label), Stream.of(DAY))
            .toList();

    private static final String[] PARAMETERS = Stream.concat(
                    Stream.of("group_by", "from", "to", "daily", "format"),
                    UsageFilter.DIMENSIONS.stream().map(UsageDimension::label))
            .toArray(String[]::new);

    private final UsageReport report;
    private final UsageRowMapper rowMapper;
    private final Database database;
    private final CsvWriter csv;

    UsageController(UsageReport report, UsageRowMapper rowMapper, Database database, CsvWriter csv) {
        this.report = report;
        this.rowMapper = rowMapper;
        this.database = database;
        this.csv = csv;
    }

    @GetMapping("/admin/usage")
    Mono<ResponseEntity<Object>> usage(ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, PARAMETERS);
        String grouping = query.oneOf("group_by", GROUPINGS);
        boolean byDayAlone = grouping.equals(DAY);
        UsageDimension dimension =
                byDayAlone ? UsageDimension.TOTAL : UsageDimension.valueOf(grouping.toUpperCase(Locale.ROOT));
        boolean daily = query.oneOf("daily", List.of("false", "true")).equals("true") || byDayAlone;
        if (daily && dimension == UsageDimension.SESSION) {
            throw FailureKind.BAD_REQUEST.because("daily cannot be used with group_by=session.");
        }
        Map<UsageDimension, String> wanted = new EnumMap<>(UsageDimension.class);
        for (UsageDimension filtered : UsageFilter.DIMENSIONS) {
            query.text(filtered.label()).ifPresent(name -> wanted.put(filtered, name));
        }
        TimeRange range = query.timeRange();
        boolean asCsv = query.wantsCsv();
        return database.call(() -> {
            UsageReport.Result result = report.generate(dimension, wanted, range, daily);
            List<UsageRow> rows = rowMapper.rowsOf(byDayAlone ? result.namedByDay() : result, dimension, range);
            return asCsv
                    ? csv.downloadResponse("usage-by-" + grouping, range)
                            .header("x-drover-complete", Boolean.toString(result.complete()))
                            .body(csv.write(UsageRow.class, rows))
                    : ResponseEntity.ok(new Report(rows, result.complete()));
        });
    }
}
