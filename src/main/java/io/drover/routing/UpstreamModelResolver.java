package io.drover.routing;

import io.drover.config.ConfigSnapshot;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelCatalog;
import io.drover.provider.Provider;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the models that a name means when it reaches one provider unchanged, as a name inside a request or reply does. */
public record UpstreamModelResolver(ConfigSnapshot snapshot, Provider provider) {

    /** The deployment that gives its price: a configured one at this provider, else one made from the catalog. */
    public Optional<Deployment> deploymentOf(String name) {
        Optional<Deployment> configured = snapshot.models().stream()
                .flatMap(model -> model.deployments().stream())
                .filter(deployment -> deployment.provider().name().equals(provider.name()) && serves(deployment, name))
                .findFirst();
        return configured.or(() -> snapshot.modelNames()
                .findByQualifiedName(qualified(name))
                .map(model -> model.deployments().get(0)));
    }

    /** The names under which a caller could ask Drover for the same model. A key must be allowed one of them. */
    public Stream<String> namesOf(String name) {
        return Stream.concat(
                snapshot.models().stream()
                        .filter(model -> model.deployments().stream().anyMatch(deployment -> serves(deployment, name)))
                        .map(Model::name),
                Stream.of(qualified(name)));
    }

    private String qualified(String name) {
        return provider.name() + "/" + name;
    }

    private static boolean serves(Deployment deployment, String name) {
        return ModelCatalog.familyOf(deployment.upstreamModel()).equalsIgnoreCase(ModelCatalog.familyOf(name));
    }
}
