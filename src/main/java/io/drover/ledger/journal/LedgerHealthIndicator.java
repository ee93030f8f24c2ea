package io.drover.ledger.journal;

import io.drover.store.DatabaseProbe;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Reports in Actuator whether calls are being recorded. This indicator is not part of liveness or readiness. */
@Component("ledgerHealthIndicator")
final class LedgerHealthIndicator implements HealthIndicator {
    private final Journal journal;
    private final JournalImporter importer;
    private final DatabaseProbe probe;

    LedgerHealthIndicator(Journal journal, JournalImporter importer, DatabaseProbe probe, MeterRegistry meters) {
        this.journal = journal;
        this.importer = importer;
        this.probe = probe;
        Gauge.builder("drover.journal.bytes", journal::backlogBytes)
                .description("Calls in the journal that have not reached the database")
                .register(meters);
        Gauge.builder("drover.database.up", () -> databaseFailureReason().isEmpty() ? 1 : 0)
                .description("0 while the database takes no writes")
                .register(meters);
    }

    @Override
    public Health health() {
        String reason = journal.failureReason();
        String databaseReason = databaseFailureReason();
        return (reason.isEmpty() ? Health.up() : Health.down())
                .withDetail("journal", reason.isEmpty() ? "ok" : reason)
                .withDetail("journal_bytes", journal.backlogBytes())
                .withDetail("database", databaseReason.isEmpty() ? "ok" : databaseReason)
                .build();
    }

    private String databaseFailureReason() {
        String reason = importer.failureReason();
        return reason.isEmpty() ? probe.failureReason() : reason;
    }
}
