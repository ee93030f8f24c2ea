package io.drover.api.admin;

import static java.util.Objects.requireNonNullElse;

import io.drover.access.Principal;
import io.drover.api.Page;
import io.drover.api.QueryParameters;
import io.drover.common.FailureKind;
import io.drover.gateway.call.StorableText;
import io.drover.ledger.AuditTrail;
import io.drover.ledger.CallQuery;
import io.drover.ledger.CallRecord;
import io.drover.ledger.CallRepository;
import io.drover.ledger.TeamSpellings;
import io.drover.store.Database;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Mono;

/** Serves the recorded calls and the audit trail, as far as the principal may see them. */
@AdminController
@RequestMapping("/admin")
class CallsController {
    private static final List<String> OUTCOMES = Stream.concat(
                    Stream.of(CallRecord.OK, CallQuery.FAILED, CallRecord.INTERRUPTED, CallRecord.TOOL_ERROR),
                    Stream.of(FailureKind.values()).map(FailureKind::label))
            .toList();
    private static final int MAX_LATENCY_MILLIS = 86_400_000;

    private final CallRepository calls;
    private final TeamSpellings teamSpellings;
    private final AuditTrail audit;
    private final Database database;
    private final CsvWriter csv;

    CallsController(
            CallRepository calls, TeamSpellings teamSpellings, AuditTrail audit, Database database, CsvWriter csv) {
        this.calls = calls;
        this.teamSpellings = teamSpellings;
        this.audit = audit;
        this.database = database;
        this.csv = csv;
    }

    @GetMapping("/calls")
    Mono<ResponseEntity<Object>> list(ServerHttpRequest request, Principal principal) {
        QueryParameters query = new QueryParameters(
                request,
                "key",
                "key_id",
                "team",
                "owner",
                "user",
                "tag",
                "model",
                "tool",
                "status",
                "outcome",
                "min_latency_ms",
                "session",
                "request_id",
                "provider_request_id",
                "trace_id",
                "from",
                "to",
                "before",
                "limit",
                "format");
        Map<CallQuery.Field, Set<String>> exactMatches = new EnumMap<>(CallQuery.Field.class);
        for (CallQuery.Field field : CallQuery.Field.values()) {
            query.text(field.name().toLowerCase(Locale.ROOT))
                    .ifPresent(value -> exactMatches.put(field, Set.of(value)));
        }
        CallQuery callQuery = new CallQuery(
                exactMatches,
                principal.visibility(),
                query.number("status", 100, 599).orElse(null),
                query.text("outcome").isPresent() ? query.oneOf("outcome", OUTCOMES) : null,
                query.number("min_latency_ms", 0, MAX_LATENCY_MILLIS).orElse(null),
                query.text("provider_request_id").orElse(null),
                query.timeRange(),
                query.text("before").orElse(null));
        int limit = query.limit();
        boolean asCsv = query.wantsCsv();
        return database.call(() -> {
            Page<CallView> page = Page.of(
                    calls.findPage(callQuery.withEverySpelling(teamSpellings), limit + 1).stream()
                            .map(call -> CallView.of(call, principal.readsContentOf(call)))
                            .toList(),
                    limit,
                    CallView::id);
            return asCsv
                    ? csv.downloadResponse("calls", callQuery.range())
                            .header("x-drover-next", requireNonNullElse(page.next(), ""))
                            .body(csv.write(CallView.class, page.data()))
                    : ResponseEntity.ok(page);
        });
    }

    @GetMapping("/calls/{id}")
    Mono<CallView> get(@PathVariable String id, Principal principal) {
        return database.call(
                () -> calls.find(StorableText.of(id))
                        .filter(principal.visibility()::includes)
                        .map(call -> CallView.of(call, principal.readsContentOf(call)))
                        .orElseThrow(
                                () -> FailureKind.NOT_FOUND.because(
                                        "There is no call with that id. A call shows within 2 seconds of its end, and stays for as long as retention says.")));
    }

    @GetMapping("/audit")
    Mono<Page<AuditTrail.Entry>> audit(ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, "before", "limit");
        int limit = query.limit();
        return database.call(() ->
                Page.of(audit.findPage(query.text("before").orElse(null), limit + 1), limit, AuditTrail.Entry::id));
    }
}
