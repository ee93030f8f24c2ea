package io.drover.gateway.filter.attempt;

import io.drover.cache.ReasoningStateCache;
import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.scan.BodyPatcher;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.dialect.translation.EmbeddingsTranslation;
import io.drover.dialect.translation.Translation;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.ProviderRequest;
import io.drover.gateway.call.ReplyTranslator;
import io.drover.model.Deployment;
import io.drover.resilience.Target;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Makes the provider's request. In the caller's own dialect that is the caller's bytes, with the provider's name for the
 * model spliced in. In another it is a translation, and the reply is translated back.
 */
@Component
public final class RequestRewriteFilter implements AttemptFilter {
    private final ReasoningStateCache reasoningState;
    private final ParseMemoryBudget trees;

    RequestRewriteFilter(ReasoningStateCache reasoningState, ParseMemoryBudget trees) {
        this.trees = trees;
        this.reasoningState = reasoningState;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        TargetProfile profile = fitOf(attempt);
        try {
            rewrite(attempt, profile);
        } catch (CallFailure failure) {
            throw failure.kind() != FailureKind.INEXPRESSIBLE
                    ? failure
                    : failure.mapText(why -> "The model %s cannot take this request: %s."
                            .formatted(attempt.target().model().name(), why));
        }

        // State that is refused is left out once. If that does not help, the complaint is about something else.
        return profile.reasoningStateRejected()
                ? next.onErrorMap(CallFailure.class, RequestRewriteFilter::asFinal)
                : next;
    }

    /** Sets the attempt's request, and the translator of its reply. */
    private void rewrite(Attempt attempt, TargetProfile profile) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Operation operation = endpoint.operation();
        Deployment deployment = attempt.target().deployment();
        if (!deployment.provider().adapter().offers(operation)) {
            throw FailureKind.INEXPRESSIBLE.because("its provider has no such route");
        }
        Dialect dialect = deployment.dialectFor(
                endpoint.dialect(), operation, call.summary().hasTools());
        if (dialect == endpoint.dialect()) {
            splice(attempt, profile);
            return;
        }
        ParseMemoryBudget.Hold room = roomFor(attempt);
        if (operation.isEmbedding()) {
            EmbeddingsTranslation embeddings =
                    new EmbeddingsTranslation(endpoint, call.body().bytes(), profile.model(), profile.dropped());
            send(attempt, profile, dialect, Operation.EMBED_BATCH, embeddings.providerRequest(), room);
            attempt.setTranslator(new ReplyTranslator() {
                @Override
                public long costOfWhole(byte[] body) {
                    return trees.costIfLarge(
                            body, reply -> (long) EmbeddingsTranslation.HEAP_BYTES_PER_REPLY_BYTE * reply.length);
                }

                @Override
                public byte[] whole(byte[] body) {
                    return embeddings.translateReply(
                            body,
                            attempt.costCalculator()
                                    .usageOf(attempt.response().scanner(), true)
                                    .totalInput());
                }
            });
            return;
        }
        Translation translation = new Translation(
                endpoint.dialect(),
                call.body().bytes(),
                dialect,
                profile,
                call.summary().includeUsageEdit() == null,
                reasoningState.storeFor(call.caller().keys()));
        send(attempt, profile, dialect, operation, translation.takeRequest(operation), room);
        attempt.setTranslator(new DialectReplyTranslator(translation, attempt, trees));
    }

    private void splice(Attempt attempt, TargetProfile profile) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Dialect dialect = endpoint.dialect();
        byte[] body = call.body().bytes();
        RequestSummary outline = call.summary();
        boolean named = attempt.target().namedByCaller();
        if (!endpoint.operation().isEmbedding()
                && (!named || outline.hasForeignState() || profile.reasoningStateRejected())) {
            ParseMemoryBudget.Hold room = roomFor(attempt);
            body = Translation.adaptWithinDialect(dialect, body, profile, named);
            room.shrinkTo(call.caller().keyId(), body.length);
            outline = RequestScanner.scan(endpoint, body);
        }
        String url = attempt.target().provider().url(dialect, endpoint.operation(), profile.model(), outline.stream());
        boolean beta = dialect == Dialect.MESSAGES
                && call.request().http().getQueryParams().containsKey("beta");
        attempt.setRequest(new ProviderRequest(
                dialect,
                beta ? url + "?beta=true" : url,
                BodyPatcher.forProvider(body, outline, dialect, profile.model()),
                outline,
                outline.includeUsageEdit() != null,
                profile.dropped().toHeaderValue()));
    }

    private ParseMemoryBudget.Hold roomFor(Attempt attempt) {
        ParseMemoryBudget.Hold room = trees.hold(attempt.call().body().bytes());
        attempt.onEnd(outcome -> room.close());
        attempt.call().body().onDrop(room::close);
        return room;
    }

    private static void send(
            Attempt attempt,
            TargetProfile profile,
            Dialect dialect,
            Operation operation,
            byte[] body,
            ParseMemoryBudget.Hold room) {
        room.shrinkTo(attempt.call().caller().keyId(), body.length);
        String model = attempt.target().deployment().upstreamModel();
        boolean stream = attempt.call().summary().stream();
        attempt.setRequest(new ProviderRequest(
                dialect,
                attempt.target().provider().url(dialect, operation, model, stream),
                List.of(ByteBuffer.wrap(body)),
                RequestScanner.scan(new Endpoint(dialect, operation, model, stream), body),
                false,
                profile.dropped().toHeaderValue()));
    }

    private static TargetProfile fitOf(Attempt attempt) {
        Call call = attempt.call();
        Target target = attempt.target();
        Deployment deployment = target.deployment();
        boolean refused = call.attempts().sent().stream()
                .anyMatch(earlier -> earlier.failedWith(kind -> kind == FailureKind.STATE_REFUSED)
                        && earlier.target().sharesDeploymentWith(target));
        return new TargetProfile(
                deployment.upstreamModel(),
                deployment.reasoningIssuerId(),
                target.provider().adapter().chatVariant(),
                deployment.capabilities(),
                deployment.metadata().maxOutputTokens(),
                call.summary().stream(),
                refused,
                call.snapshot().settings().maxReplySize().toBytes(),
                new DroppedFields());
    }

    private static CallFailure asFinal(CallFailure failure) {
        return failure.kind() == FailureKind.STATE_REFUSED
                ? new CallFailure(FailureKind.BAD_REQUEST, failure.getMessage(), null, failure.providerResponse())
                : failure;
    }
}
