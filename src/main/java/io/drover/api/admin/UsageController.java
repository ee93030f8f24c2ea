package io.drover.api.admin;

import io.drover.api.Query;
import io.drover.conversation.Failure;
import io.drover.ledger.Dimension;
import io.drover.ledger.Span;
import io.drover.ledger.UsageReport;
import io.drover.store.Database;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import reactor.core.publisher.Mono;

@AdminController
class UsageController {
    /** @param complete false if there were more groups than a report holds, and these are the costliest */
    record Report(List<UsageRow> data, boolean complete) {}

    private static final String DAY = "day";
    private static final List<String> GROUPINGS = Stream.concat(
                    Stream.of(Dimension.values()).map(Dimension::label), Stream.of(DAY))
            .toList();

    private final UsageReport report;
    private final Database database;
    private final Csv csv;

    UsageController(UsageReport report, Database database, Csv csv) {
        this.report = report;
        this.database = database;
        this.csv = csv;
    }

    @GetMapping("/admin/usage")
    Mono<ResponseEntity<Object>> usage(ServerHttpRequest request) {
        Query query = new Query(request, "group_by", "from", "to", "daily", "format");
        String grouping = query.oneOf("group_by", GROUPINGS);
        boolean byDayAlone = grouping.equals(DAY);
        Dimension dimension = byDayAlone ? Dimension.TOTAL : Dimension.valueOf(grouping.toUpperCase(Locale.ROOT));
        boolean daily = query.oneOf("daily", List.of("false", "true")).equals("true") || byDayAlone;
        if (daily && dimension == Dimension.SESSION) {
            throw Failure.BAD_REQUEST.because("daily cannot be used with group_by=session.");
        }
        Span span = query.span();
        boolean asCsv = query.wantsCsv();
        return database.call(() -> {
            UsageReport.Result result = report.of(dimension, span, daily);
            List<UsageRow> rows = result.rows().stream()
                    .map(row -> UsageRow.of(
                            byDayAlone
                                    ? String.valueOf(row.getKey().day())
                                    : row.getKey().name(),
                            row.getKey().day(),
                            row.getValue()))
                    .toList();
            return asCsv
                    ? csv.head("usage-by-" + grouping)
                            .header("x-drover-complete", Boolean.toString(result.complete()))
                            .body(csv.of(UsageRow.class, rows))
                    : ResponseEntity.ok(new Report(rows, result.complete()));
        });
    }
}
