package io.drover.gateway.recording;

import static java.util.Objects.requireNonNullElse;

import io.drover.access.KeyPolicy;
import io.drover.access.Payer;
import io.drover.access.RetiredKey;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ReplyAttribution;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptOutcome;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.call.CallResponse;
import io.drover.gateway.call.StorableText;
import io.drover.gateway.call.ToolUse;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Attribution;
import io.drover.ledger.CallRecord;
import io.drover.ledger.ProviderReply;
import io.drover.ledger.UsageDimension;
import io.drover.model.Model;
import io.drover.model.ModelKind;
import io.drover.model.ModelNameResolver;
import io.drover.model.TaskType;
import io.drover.resilience.Target;
import io.drover.routing.RoutePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the {@link CallRecord} of a call. */
public final class CallRecordMapper {
    private CallRecordMapper() {}

    static CallRecord of(Call call) {
        CallFailure failure = call.response().failure();
        ToolUse tool = call.toolUse();
        if (failure == null && tool != null && tool.isAnsweredWithError()) {
            return record(call, 200, CallRecord.TOOL_ERROR);
        }
        return record(call, failure == null ? 200 : failure.kind().status(), outcomeOf(failure));
    }

    static CallRecord asInterrupted(Call call) {
        return record(call, FailureKind.INTERNAL.status(), CallRecord.INTERRUPTED);
    }

    /** Returns the record of a call that ran within the session which {@code opening} began. */
    static CallRecord of(Call opening, SessionCall call) {
        CallFailure failure = call.failure();
        return record(opening, call, failure == null ? 200 : failure.kind().status(), outcomeOf(failure));
    }

    static CallRecord asInterrupted(Call opening, SessionCall call) {
        return record(opening, call, FailureKind.INTERNAL.status(), CallRecord.INTERRUPTED);
    }

    /** Returns a name for the call's model, or for the MCP server in its place, or else an empty string. */
    static String modelNameOf(Call call, Function<Model, String> naming) {
        return call.toolUse() == null
                ? modelOf(call).map(naming).orElse("")
                : requireNonNullElse(call.endpoint().model(), "");
    }

    /** Returns the model that answered, or else the one that was asked for. */
    private static Optional<Model> modelOf(Call call) {
        return Optional.ofNullable(call.attempts().winner())
                .map(winner -> winner.target().model())
                .or(() -> Optional.ofNullable(call.plan()).map(RoutePlan::model))
                // A reply from the cache has no plan.
                .or(() -> Optional.ofNullable(call.response().attribution())
                        .map(ReplyAttribution::model)
                        .flatMap(call.snapshot().modelNames()::find)
                        .map(ModelNameResolver.Match::model));
    }

    private static CallRecord record(Call call, int status, String outcome) {
        List<AttemptRecord> attempts = new ArrayList<>(call.attempts().sent().size());
        call.attempts().sent().forEach(attempt -> attempts.add(recordOf(attempt)));
        ToolUse tool = call.toolUse();
        TaskType task = call.response().task();
        CallResponse.CacheStatus cacheStatus = call.response().cacheStatus();
        CallRecord.Route route = new CallRecord.Route(
                dialectOf(call.endpoint()),
                call.body().isRead() && call.summary().stream(),
                modelNameOf(call, Model::name),
                call.attempts()
                        .decisive(call.response().failure())
                        .map(attempt -> attempt.target().provider().name())
                        .orElse(""),
                task == null ? "" : task.label(),
                cacheStatus == null ? "" : cacheStatus.label(),
                status == 200 && call.attempts().hasLostTarget());
        return new CallRecord(
                call.id(),
                call.startedAt().toEpochMilli(),
                callerOf(call),
                route,
                status,
                outcome,
                toMillis(call.scope().elapsedNanos()),
                call.response().firstContentNanos() > 0
                        ? Long.valueOf(toMillis(call.response().firstContentNanos()))
                        : null,
                attempts,
                requestedModelOf(call),
                FailureDetailsMapper.errorMessageOf(call),
                FailureDetailsMapper.skippedOf(call),
                call.response().cacheMiss(),
                attributionOf(call),
                call.response().guardrailMatches().all(),
                tool == null ? "" : StorableText.of(tool.name()));
    }

    /** The routes for media have one form each and belong to no dialect, so the kind of their models names them. */
    public static String dialectOf(Endpoint endpoint) {
        if (endpoint.operation() == Operation.CALL_TOOL) {
            return endpoint.protocolLabel();
        }
        ModelKind kind = ModelKind.serving(endpoint.operation());
        return kind == ModelKind.CHAT || kind == ModelKind.EMBEDDING
                ? endpoint.dialect().label()
                : kind.label();
    }

    private static CallRecord record(Call opening, SessionCall call, int status, String outcome) {
        String model = call.target().model().name();
        String provider = call.target().provider().name();
        long latencyMs = toMillis(call.elapsedNanos());
        ProviderReply reply = new ProviderReply(200, "", StorableText.of(call.finishReason()), "");
        return new CallRecord(
                call.id(),
                call.startedAt().toEpochMilli(),
                callerOf(opening),
                new CallRecord.Route(opening.endpoint().dialect().label(), true, model, provider, "", "", false),
                status,
                outcome,
                latencyMs,
                call.firstContentNanos() > 0 ? Long.valueOf(toMillis(call.firstContentNanos())) : null,
                call.bill() == null
                        ? List.of()
                        : List.of(new AttemptRecord(
                                model, provider, call.target().key().id(), outcome, 0, latencyMs, call.bill(), reply)),
                requestedModelOf(opening),
                call.failure() == null ? "" : call.failure().getMessage(),
                List.of(),
                null,
                attributionOf(opening),
                List.of(),
                "");
    }

    /** A call that is refused before its body has been read may still name its model in its path. */
    private static String requestedModelOf(Call call) {
        return StorableText.of(
                call.body().isRead()
                        ? call.summary().model()
                        : requireNonNullElse(call.endpoint().model(), ""));
    }

    private static AttemptRecord recordOf(Attempt attempt) {
        Target target = attempt.target();
        AttemptOutcome outcome = attempt.outcome();
        return new AttemptRecord(
                target.model().name(),
                target.provider().name(),
                target.key().id(),
                outcome == null ? CallRecord.INTERRUPTED : outcomeOf(outcome.failure()),
                toMillis(attempt.startNanos()),
                toMillis(attempt.elapsedNanos()),
                attempt.bill(),
                outcome == null ? ProviderReply.NONE : outcome.providerReply());
    }

    private static CallRecord.Caller callerOf(Call call) {
        RetiredKey retired = call.caller().retiredKey();
        List<Payer> payers = retired == null
                ? call.caller().payers()
                : retired.key().payers(call.snapshot().access());
        CallHeaders headers = call.request().headers();
        String traceId = headers.traceId();
        // Each client and session makes totals that are never deleted, so the holder of a retired key may name none.
        return new CallRecord.Caller(
                payers.isEmpty() ? "" : payers.get(0).id(),
                payers.isEmpty() ? "" : payers.get(0).name(),
                teamAmong(payers),
                retired == null ? headers.client() : "",
                retired == null ? call.session() : "",
                headers.requestId(),
                traceId.isEmpty() ? CallHeaders.traceIdIn(call.traceparent()) : traceId);
    }

    private static String teamAmong(List<Payer> payers) {
        for (Payer payer : payers) {
            if (payer.dimension() == UsageDimension.TEAM) {
                return payer.id();
            }
        }
        return "";
    }

    /** As with sessions, the holder of a retired key may name no end user or tag. */
    private static Attribution attributionOf(Call call) {
        RetiredKey retired = call.caller().retiredKey();
        if (retired != null) {
            return attributionOf(retired.key().policy(), "", List.of());
        }
        return call.caller().keys().isEmpty()
                ? Attribution.NONE
                : attributionOf(
                        call.caller().key().policy(),
                        call.endUser(),
                        call.attributionHeaders().tags());
    }

    public static Attribution attributionOf(KeyPolicy key, String user, List<String> ownTags) {
        return new Attribution(
                requireNonNullElse(key.owner(), ""),
                user,
                ownTags.isEmpty()
                        ? key.tags()
                        : Stream.concat(key.tags().stream(), ownTags.stream())
                                .distinct()
                                .toList());
    }

    private static String outcomeOf(@Nullable CallFailure failure) {
        return failure == null ? CallRecord.OK : failure.kind().label();
    }

    private static long toMillis(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos);
    }
}
