package io.drover.model;

import io.drover.common.ModelCapabilities;
import io.drover.common.RateLimits;
import io.drover.provider.Provider;
import java.util.Optional;

/** Makes deployments, and takes from the catalog what the configuration leaves out. */
public final class DeploymentFactory {

    /** What the catalog knows of a model at one provider. */
    public record Known(ModelMetadata metadata, ModelCapabilities capabilities) {}

    private final ModelCatalog catalog;
    private final ResilienceSettings resilience;

    public DeploymentFactory(ModelCatalog catalog, ResilienceSettings resilience) {
        this.catalog = catalog;
        this.resilience = resilience;
    }

    /** @param configuredName the name of the model that the deployment belongs to */
    public Known lookUp(Provider provider, String upstreamModel, String configuredName) {
        // An upstream name that the account's owner chose says nothing about the model, but the configured name may.
        Optional<ModelCatalog.Entry> entry = catalog.find(upstreamModel)
                .or(() -> provider.adapter().hasCustomModelNames() ? catalog.find(configuredName) : Optional.empty());
        return new Known(
                entry.map(ModelCatalog.Entry::metadata).orElse(ModelMetadata.UNKNOWN),
                catalog.capabilitiesOf(provider.type(), entry));
    }

    /** Makes a deployment for a model that the configuration does not list. */
    public Deployment unconfigured(String id, Provider provider, String upstreamModel) {
        Known known = lookUp(provider, upstreamModel, upstreamModel);
        return new Deployment(
                id,
                provider,
                upstreamModel,
                null,
                1,
                RateLimits.NONE,
                null,
                resilience.breaker(),
                known.metadata(),
                known.capabilities(),
                RequestSettings.NONE);
    }
}
