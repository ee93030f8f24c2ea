package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.catalog.Deployment;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.conversation.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.RequestOutline;
import io.drover.dialect.RequestScanner;
import io.drover.dialect.Splice;
import io.drover.dialect.codec.Dropped;
import io.drover.dialect.codec.Embeddings;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.Translation;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.ReplyTranslator;
import io.drover.resilience.Target;
import java.nio.ByteBuffer;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Makes the provider's request. In the caller's own dialect that is the caller's bytes, with the provider's name for the
 * model spliced in. In another it is a translation, and the reply is translated back.
 */
@Component
final class RewriteModel implements AttemptFilter {
    private final KeptThoughts thoughts;
    private final TreeRoom trees;

    RewriteModel(KeptThoughts thoughts, TreeRoom trees) {
        this.trees = trees;
        this.thoughts = thoughts;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, GatewayFilterChain chain) {
        Fit fit = fitOf(attempt);
        try {
            rewrite(attempt, fit);
        } catch (CallFailure failure) {
            throw failure.kind() != Failure.INEXPRESSIBLE
                    ? failure
                    : failure.reworded(why -> "The model %s cannot take this request: %s."
                            .formatted(attempt.target().model().name(), why));
        }
        String dropped = fit.dropped().header();
        if (!dropped.isEmpty()) {
            attempt.replyHeaders().put("x-drover-dropped", dropped);
        }
        Mono<Void> answered = chain.filter(attempt);
        // State that is refused is left out once. If that does not help, the complaint is about something else.
        return fit.withoutState() ? answered.onErrorMap(CallFailure.class, RewriteModel::asFinal) : answered;
    }

    /** Sets the attempt's request, and the translator of its reply. */
    private void rewrite(Attempt attempt, Fit fit) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Operation operation = endpoint.operation();
        Deployment deployment = attempt.target().deployment();
        if (!deployment.provider().type().offers(operation)) {
            throw Failure.INEXPRESSIBLE.because("its provider has no such route");
        }
        Dialect dialect = deployment.dialectFor(
                endpoint.dialect(), operation, call.outline().hasTools());
        if (dialect == endpoint.dialect()) {
            splice(attempt, fit);
            return;
        }
        TreeRoom.Hold room = roomFor(attempt);
        if (operation.embeds()) {
            Embeddings embeddings = new Embeddings(endpoint, call.body(), fit.model(), fit.dropped());
            send(attempt, dialect, Operation.EMBED_BATCH, embeddings.request(), room);
            attempt.translator(new ReplyTranslator() {
                @Override
                public long costOfWhole(byte[] body) {
                    return trees.costIfLarge(body, reply -> (long) Embeddings.HEAP_PER_REPLY_BYTE * reply.length);
                }

                @Override
                public byte[] whole(byte[] body) {
                    return embeddings.reply(
                            body,
                            attempt.tariff()
                                    .usageOf(requireNonNull(attempt.watch()), true)
                                    .allInput());
                }
            });
            return;
        }
        Translation translation = new Translation(
                endpoint.dialect(),
                call.body(),
                dialect,
                fit,
                call.outline().usageOption() == null,
                thoughts.of(call.keys()));
        send(attempt, dialect, operation, translation.takeRequest(operation), room);
        attempt.translator(new TranslatedReply(translation, attempt, trees));
    }

    private void splice(Attempt attempt, Fit fit) {
        Call call = attempt.call();
        Endpoint endpoint = call.endpoint();
        Dialect dialect = endpoint.dialect();
        byte[] body = call.body();
        RequestOutline outline = call.outline();
        boolean named = attempt.target().named();
        if (!endpoint.operation().embeds() && (!named || outline.hasForeignState() || fit.withoutState())) {
            TreeRoom.Hold room = roomFor(attempt);
            body = Translation.refit(dialect, body, fit, named);
            room.shrinkTo(call.key().id(), body.length);
            outline = RequestScanner.scan(endpoint, body);
        }
        String url = attempt.target().provider().url(dialect, endpoint.operation(), fit.model(), outline.stream());
        boolean beta = dialect == Dialect.MESSAGES
                && call.getRequest().getQueryParams().containsKey("beta");
        attempt.request(new Attempt.Request(
                dialect,
                beta ? url + "?beta=true" : url,
                Splice.forProvider(body, outline, dialect, fit.model()),
                outline,
                outline.usageOption() != null));
    }

    private TreeRoom.Hold roomFor(Attempt attempt) {
        TreeRoom.Hold room = trees.hold(attempt.call().body());
        attempt.onEnd(room::close);
        attempt.call().onBodyDropped(room::close);
        return room;
    }

    private static void send(Attempt attempt, Dialect dialect, Operation operation, byte[] body, TreeRoom.Hold room) {
        room.shrinkTo(attempt.call().key().id(), body.length);
        String model = attempt.target().deployment().upstreamModel();
        boolean stream = attempt.call().outline().stream();
        attempt.request(new Attempt.Request(
                dialect,
                attempt.target().provider().url(dialect, operation, model, stream),
                List.of(ByteBuffer.wrap(body)),
                RequestScanner.scan(new Endpoint(dialect, operation, model, stream), body),
                false));
    }

    private static Fit fitOf(Attempt attempt) {
        Call call = attempt.call();
        Target target = attempt.target();
        Deployment deployment = target.deployment();
        boolean refused = call.attempts().stream()
                .anyMatch(earlier -> earlier.failureKind() == Failure.STATE_REFUSED
                        && earlier.target().sharesDeploymentWith(target));
        return new Fit(
                deployment.upstreamModel(),
                deployment.issuer(),
                target.provider().type().flavor(),
                deployment.accepts(),
                deployment.facts().maxOutputTokens(),
                call.outline().stream(),
                refused,
                call.snapshot().settings().maxReplySize().toBytes(),
                new Dropped());
    }

    private static CallFailure asFinal(CallFailure failure) {
        return failure.kind() == Failure.STATE_REFUSED
                ? new CallFailure(Failure.BAD_REQUEST, failure.getMessage(), null, failure.original())
                : failure;
    }
}
