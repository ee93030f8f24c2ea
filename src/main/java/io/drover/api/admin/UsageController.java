package io.drover.api.admin;

import io.drover.api.QueryParameters;
import io.drover.common.FailureKind;
import io.drover.ledger.TimeRange;
import io.drover.ledger.UsageDimension;
import io.drover.ledger.UsageReport;
import io.drover.store.Database;
import java.util.List;
import java.util.Locale;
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

    private final UsageReport report;
    private final Database database;
    private final CsvWriter csv;

    UsageController(UsageReport report, Database database, CsvWriter csv) {
        this.report = report;
        this.database = database;
        this.csv = csv;
    }

    @GetMapping("/admin/usage")
    Mono<ResponseEntity<Object>> usage(ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, "group_by", "from", "to", "daily", "format");
        String grouping = query.oneOf("group_by", GROUPINGS);
        boolean byDayAlone = grouping.equals(DAY);
        UsageDimension dimension =
                byDayAlone ? UsageDimension.TOTAL : UsageDimension.valueOf(grouping.toUpperCase(Locale.ROOT));
        boolean daily = query.oneOf("daily", List.of("false", "true")).equals("true") || byDayAlone;
        if (daily && dimension == UsageDimension.SESSION) {
            throw FailureKind.BAD_REQUEST.because("daily cannot be used with group_by=session.");
        }
        TimeRange range = query.timeRange();
        boolean asCsv = query.wantsCsv();
        return database.call(() -> {
            UsageReport.Result result = report.generate(dimension, range, daily);
            List<UsageRow> rows = result.rows().stream()
                    .map(row -> UsageRow.of(
                            byDayAlone
                                    ? String.valueOf(row.getKey().day())
                                    : row.getKey().name(),
                            row.getKey().day(),
                            row.getValue()))
                    .toList();
            return asCsv
                    ? csv.downloadResponse("usage-by-" + grouping)
                            .header("x-drover-complete", Boolean.toString(result.complete()))
                            .body(csv.write(UsageRow.class, rows))
                    : ResponseEntity.ok(new Report(rows, result.complete()));
        });
    }
}
