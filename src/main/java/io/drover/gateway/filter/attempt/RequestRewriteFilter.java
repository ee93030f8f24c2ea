package io.drover.gateway.filter.attempt;

import static java.util.Objects.requireNonNullElse;

import io.drover.cache.ReasoningStateCache;
import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.conversation.RequestDefaults;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.scan.BodyPatcher;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.dialect.translation.EmbeddingsTranslation;
import io.drover.dialect.translation.RequestDefaultsWriter;
import io.drover.dialect.translation.Translation;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.ProviderRequest;
import io.drover.model.Deployment;
import io.drover.model.RequestSettings;
import io.drover.provider.spi.ProviderRoute;
import io.drover.resilience.Target;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Builds the request for the provider. If the provider speaks the caller's dialect, it gets the caller's bytes with its
 * own name for the model spliced in. Otherwise the request is translated, and the reply is translated back.
 */
@Component
public final class RequestRewriteFilter implements AttemptFilter {
    private final ReasoningStateCache reasoningState;
    private final ParseMemoryBudget parseMemory;

    RequestRewriteFilter(ReasoningStateCache reasoningState, ParseMemoryBudget parseMemory) {
        this.parseMemory = parseMemory;
        this.reasoningState = reasoningState;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        TargetProfile profile = profileOf(attempt);
        try {
            rewrite(attempt, profile);
        } catch (CallFailure failure) {
            throw namingModel(failure, attempt);
        }

        // Refused reasoning state is left out for one retry. A second refusal has another cause, and is not retried.
        return profile.reasoningStateRejected()
                ? next.onErrorMap(CallFailure.class, RequestRewriteFilter::toNonRetryable)
                : next;
    }

    /** Completes the reason why a request is inexpressible to a sentence. Any other failure is returned as it is. */
    static CallFailure namingModel(CallFailure failure, Attempt attempt) {
        return failure.kind() != FailureKind.INEXPRESSIBLE
                ? failure
                : failure.mapText(reason -> "The model %s cannot take this request: %s."
                        .formatted(attempt.target().model().name(), reason));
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
        ProviderApi api =
                deployment.apiFor(endpoint.dialect(), operation, call.summary().hasTools());
        Dialect dialect = api.dialect();
        RequestSettings settings = deployment.requestSettings();
        byte[] request = call.body().bytes();
        boolean fits = !attempt.target().namedByCaller()
                || requireNonNullElse(settings.fit(), call.snapshot().settings().fit());
        if (operation == Operation.GENERATE && !settings.defaults().equals(RequestDefaults.NONE)) {
            try (RequestEdit edit = new RequestEdit(attempt, request, parseMemory)) {
                fits |= new RequestDefaultsWriter(edit.body(), endpoint.dialect(), dialect, profile)
                        .write(settings.defaults());
                request = edit.finish();
            }
        }
        if (dialect == endpoint.dialect()) {
            rewriteWithinDialect(attempt, request, profile, api, fits);
            return;
        }
        ParseMemoryBudget.Hold memory = parseMemory.reserveFor(attempt, request);
        if (operation.isEmbedding()) {
            EmbeddingsTranslation embeddings =
                    new EmbeddingsTranslation(endpoint, call.body().bytes(), profile.model(), profile.dropped());
            byte[] body = embeddings.providerRequest();
            memory.shrinkTo(call.caller().keyId(), body.length);
            setTranslatedRequest(attempt, profile, api, Operation.EMBED_BATCH, body);
            attempt.setTranslator(new EmbeddingsReplyTranslator(embeddings, attempt, parseMemory));
            return;
        }
        Translation translation = new Translation(
                endpoint.dialect(),
                request,
                dialect,
                profile,
                call.summary().includeUsageEdit() == null,
                reasoningState.storeFor(call.caller().keys()));
        byte[] body = translation.takeRequest(operation);
        // The translation keeps the names of renamed tools, which are charged with the reply once that has begun.
        memory.shrinkTo(call.caller().keyId(), body.length + translation.retainedBytes());
        setTranslatedRequest(attempt, profile, api, operation, body);
        attempt.setTranslator(new DialectReplyTranslator(translation, attempt, parseMemory));
    }

    /** @param fits whether to drop what the model would refuse */
    private void rewriteWithinDialect(
            Attempt attempt, byte[] request, TargetProfile profile, ProviderApi api, boolean fits) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Dialect dialect = endpoint.dialect();
        byte[] body = request;
        RequestSummary summary = call.summary();
        if (!endpoint.operation().isEmbedding()
                && (fits || summary.hasForeignState() || profile.reasoningStateRejected())) {
            ParseMemoryBudget.Hold memory = parseMemory.reserveFor(attempt, body);
            body = Translation.adaptWithinDialect(dialect, body, profile, !fits);
            memory.shrinkTo(call.caller().keyId(), body.length);
        }
        if (body != call.body().bytes()) {
            summary = RequestScanner.scan(endpoint, body);
        }
        ProviderRoute route = new ProviderRoute(api, endpoint.operation(), profile.model(), summary.stream());
        String url = attempt.target().provider().url(route);
        // Only Anthropic's own paths take this parameter.
        boolean beta = url.contains("/v1/messages")
                && call.request().http().getQueryParams().containsKey("beta");
        attempt.setRequest(new ProviderRequest(
                route,
                beta ? url + "?beta=true" : url,
                BodyPatcher.forProvider(body, summary, dialect, profile.model()),
                summary,
                summary.includeUsageEdit() != null,
                profile.dropped()));
    }

    private static void setTranslatedRequest(
            Attempt attempt, TargetProfile profile, ProviderApi api, Operation operation, byte[] body) {
        String model = attempt.target().deployment().upstreamModel();
        boolean stream = attempt.call().summary().stream();
        ProviderRoute route = new ProviderRoute(api, operation, model, stream);
        attempt.setRequest(new ProviderRequest(
                route,
                attempt.target().provider().url(route),
                List.of(ByteBuffer.wrap(body)),
                RequestScanner.scan(new Endpoint(api.dialect(), operation, model, stream), body),
                false,
                profile.dropped()));
    }

    private static TargetProfile profileOf(Attempt attempt) {
        Call call = attempt.call();
        Target target = attempt.target();
        Deployment deployment = target.deployment();
        boolean stateRefused = call.attempts().sent().stream()
                .anyMatch(earlier -> earlier.failedWith(kind -> kind == FailureKind.STATE_REFUSED)
                        && earlier.target().sharesDeploymentWith(target));
        return new TargetProfile(
                deployment.upstreamModel(),
                deployment.reasoningIssuerId(),
                target.provider().adapter().chatVariant(),
                deployment.capabilities(),
                deployment.metadata().maxOutputTokens(),
                call.summary().stream(),
                stateRefused,
                call.snapshot().settings().maxReplySize().toBytes(),
                new DroppedFields());
    }

    private static CallFailure toNonRetryable(CallFailure failure) {
        return failure.kind() == FailureKind.STATE_REFUSED
                ? new CallFailure(FailureKind.BAD_REQUEST, failure.getMessage(), null, failure.providerResponse())
                : failure;
    }
}
