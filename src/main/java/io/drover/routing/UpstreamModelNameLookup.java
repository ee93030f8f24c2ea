package io.drover.routing;

import io.drover.config.ConfigSnapshot;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelCatalog;
import io.drover.provider.Provider;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Resolves a provider's own model name, such as one that is nested in a request or a reply, to Drover's models and
 * deployments.
 */
public record UpstreamModelNameLookup(ConfigSnapshot snapshot, Provider provider) {

    /**
     * Returns the deployment that supplies the model's price: a configured one at this provider, or else one built from
     * the catalog.
     */
    public Optional<Deployment> deploymentOf(String name) {
        Optional<Deployment> configured = snapshot.models().stream()
                .flatMap(model -> model.deployments().stream())
                .filter(deployment -> deployment.provider().name().equals(provider.name()) && serves(deployment, name))
                .findFirst();
        return configured.or(() -> snapshot.modelNames()
                .findByQualifiedName(qualified(name))
                .map(model -> model.deployments().get(0)));
    }

    /**
     * Returns the names under which a caller could ask Drover for the same model. A key must be allowed to use one of
     * them.
     */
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
        return ModelCatalog.isSameModel(deployment.upstreamModel(), name);
    }
}
