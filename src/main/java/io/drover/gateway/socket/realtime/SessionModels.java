package io.drover.gateway.socket.realtime;

import static java.util.Objects.requireNonNull;

import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.config.ConfigSnapshot;
import io.drover.dialect.realtime.RealtimeEvent;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.StorableText;
import io.drover.model.Model;
import io.drover.model.ModelNameResolver;
import io.drover.resilience.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks and resolves the models that a session's events name. */
final class SessionModels {

    private final ConfigSnapshot snapshot;
    private final Model requested;
    private final Target target;
    private final SessionAccess access;

    private @Nullable Target transcriber;

    SessionModels(Attempt winner, SessionAccess access) {
        this.snapshot = winner.call().snapshot();
        this.requested = requireNonNull(winner.call().plan()).model();
        this.target = winner.target();
        this.access = access;
    }

    /** Returns the model that transcribes the input, or null if none does. */
    @Nullable
    Target transcriber() {
        return transcriber;
    }

    /**
     * Follows the provider's description of the session, and not the caller's update, which the provider may have refused.
     *
     * @throws CallFailure if the provider transcribes with a model that the key may not use
     */
    void onSession(RealtimeEvent event) {
        transcriber = event.models().stream()
                .filter(model -> model.transcribes() && !model.name().isEmpty())
                .findFirst()
                .map(model -> transcriberAmong(servedAs(model.name())))
                .orElse(null);
    }

    /**
     * Returns a caller's event with the provider's own names for the models in it.
     *
     * @throws CallFailure if the session may not use one of them
     */
    byte[] resolve(RealtimeEvent event) {
        List<RealtimeEvent.NamedModel> renamed = new ArrayList<>(0);
        for (RealtimeEvent.NamedModel model : event.models()) {
            Target found = model.transcribes() ? transcriberNamed(model.name()) : ownModelNamed(model.name());
            String upstream = found.deployment().upstreamModel();
            if (!upstream.equals(model.name())) {
                renamed.add(new RealtimeEvent.NamedModel(upstream, model.range(), model.transcribes()));
            }
        }
        return renamed.isEmpty() ? event.bytes() : event.withModels(renamed);
    }

    /** Clients repeat the session's model in their updates. Any other would be served at the wrong price. */
    private Target ownModelNamed(String name) {
        boolean isOwn = name.equalsIgnoreCase(target.deployment().upstreamModel())
                || snapshot.modelNames()
                        .find(name)
                        .map(match -> match.model().name())
                        .filter(found -> found.equals(requested.name())
                                || found.equals(target.model().name()))
                        .isPresent();
        if (!isOwn) {
            throw FailureKind.FORBIDDEN.because(
                    "This session is for the model %s. To use %s, connect again with that in ?model=."
                            .formatted(requested.name(), StorableText.of(name)));
        }
        return target;
    }

    private Target transcriberNamed(String name) {
        Stream<Target> byOwnName = snapshot.modelNames().find(name).filter(ModelNameResolver.Match::exact).stream()
                .flatMap(match -> atProvider(match.model()));
        return transcriberAmong(Stream.concat(byOwnName, servedAs(name)));
    }

    private Target transcriberAmong(Stream<Target> candidates) {
        Target found = candidates
                .min(Comparator.comparing(candidate -> !access.allows(candidate)))
                .orElseThrow(() ->
                        FailureKind.UNKNOWN_MODEL.because("The session's provider has no such transcription model."));
        access.require(found, Operation.TRANSCRIBE);
        return found;
    }

    /** Returns the targets that the session's provider knows by this name, with the configured ones first. */
    private Stream<Target> servedAs(String upstream) {
        return Stream.concat(
                        snapshot.models().stream(),
                        snapshot
                                .modelNames()
                                .findByQualifiedName(target.provider().name() + "/" + upstream)
                                .stream())
                .flatMap(this::atProvider)
                .filter(candidate -> candidate.deployment().upstreamModel().equalsIgnoreCase(upstream));
    }

    private Stream<Target> atProvider(Model model) {
        return model.deployments().stream()
                .filter(deployment ->
                        deployment.provider().name().equals(target.provider().name()))
                .map(deployment -> new Target(model, deployment, target.key(), true));
    }
}
