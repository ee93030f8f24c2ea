package io.drover.ledger.journal;

import io.drover.store.DatabaseProbe;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Shows in Actuator whether calls are being recorded. It is no part of liveness or readiness. */
@Component("ledgerHealthIndicator")
final class LedgerHealthIndicator implements HealthIndicator {
    private final Journal journal;
    private final JournalImporter importer;
    private final DatabaseProbe probe;

    LedgerHealthIndicator(Journal journal, JournalImporter importer, DatabaseProbe probe, MeterRegistry meters) {
        this.journal = journal;
        this.importer = importer;
        this.probe = probe;
        Gauge.builder("drover.journal.bytes", journal::bytes)
                .description("Calls in the journal that have not reached the database")
                .register(meters);
        Gauge.builder("drover.database.up", () -> databaseFault().isEmpty() ? 1 : 0)
                .description("0 while the database takes no writes")
                .register(meters);
    }

    @Override
    public Health health() {
        String fault = journal.fault();
        String databaseFault = databaseFault();
        return (fault.isEmpty() ? Health.up() : Health.down())
                .withDetail("journal", fault.isEmpty() ? "ok" : fault)
                .withDetail("journal_bytes", journal.bytes())
                .withDetail("database", databaseFault.isEmpty() ? "ok" : databaseFault)
                .build();
    }

    private String databaseFault() {
        String fault = importer.fault();
        return fault.isEmpty() ? probe.fault() : fault;
    }
}
