package io.drover.ledger.journal;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Shows in Actuator whether calls are being recorded. It is no part of liveness or readiness. */
@Component("ledgerHealthIndicator")
final class LedgerHealth implements HealthIndicator {
    private final Journal journal;
    private final Drain drain;

    LedgerHealth(Journal journal, Drain drain, MeterRegistry meters) {
        this.journal = journal;
        this.drain = drain;
        Gauge.builder("drover.journal.bytes", journal::bytes)
                .description("Calls in the journal that have not reached the database")
                .register(meters);
        Gauge.builder("drover.database.up", () -> drain.fault().isEmpty() ? 1 : 0)
                .description("0 while the database does not take the journal's calls")
                .register(meters);
    }

    @Override
    public Health health() {
        String fault = journal.fault();
        return (fault.isEmpty() ? Health.up() : Health.down())
                .withDetail("journal", fault.isEmpty() ? "ok" : fault)
                .withDetail("journal_bytes", journal.bytes())
                .withDetail("database", drain.fault().isEmpty() ? "ok" : drain.fault())
                .build();
    }
}
