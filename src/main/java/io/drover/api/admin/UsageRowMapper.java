package io.drover.api.admin;

import io.drover.access.KeyNames;
import io.drover.ledger.TimeRange;
import io.drover.ledger.UsageDimension;
import io.drover.ledger.UsageReport;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Turns a usage report into the rows that the admin API shows. */
@Component
final class UsageRowMapper {
    private final KeyNames keyNames;

    UsageRowMapper(KeyNames keyNames) {
        this.keyNames = keyNames;
    }

    /** This method blocks, because the names of keys come from the database. */
    List<UsageRow> rowsOf(UsageReport.Result result, UsageDimension dimension, TimeRange range) {
        Map<String, String> names = dimension == UsageDimension.KEY_ID
                ? keyNames.of(result.rows().stream()
                        .map(row -> row.getKey().name())
                        .distinct()
                        .toList())
                : Map.of();
        return result.rows().stream()
                .map(row -> {
                    UsageReport.Group group = row.getKey();
                    return UsageRow.of(group, names.getOrDefault(group.name(), group.name()), range, row.getValue());
                })
                .toList();
    }
}
