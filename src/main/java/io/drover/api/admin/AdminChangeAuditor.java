package io.drover.api.admin;

import io.drover.access.RequestAuthenticator;
import io.drover.dialect.json.Json;
import io.drover.ledger.AuditTrail;
import io.drover.store.Database;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Adds an audit entry for an administrator's change that is not itself stored in the database. */
@Component
public final class AdminChangeAuditor {
    private static final Logger log = LoggerFactory.getLogger(AdminChangeAuditor.class);

    private final AuditTrail audit;
    private final Database database;
    private final RequestAuthenticator authenticator;

    AdminChangeAuditor(AuditTrail audit, Database database, RequestAuthenticator authenticator) {
        this.audit = audit;
        this.database = database;
        this.authenticator = authenticator;
    }

    /**
     * Records a change and then emits {@code result}. If the database is down, the change is logged
     * instead and still succeeds, because it may be needed most during an outage.
     */
    public <T> Mono<T> record(ServerHttpRequest request, String action, String subject, T result) {
        String address = authenticator.addressOf(request);
        return database.call(() -> {
                    audit.record(address, action, subject, Json.object());
                    return result;
                })
                .doOnError(error -> log.warn("Missing from the audit trail: {} {} from {}", action, subject, address))
                .onErrorReturn(result)
                // A caller who disconnects must not cancel the audit entry.
                .cache();
    }
}
