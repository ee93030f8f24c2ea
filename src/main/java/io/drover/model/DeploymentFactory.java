package io.drover.model;

import static java.util.Objects.requireNonNull;

import io.drover.common.ModelCapabilities;
import io.drover.common.RateLimits;
import io.drover.provider.Provider;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes deployments, and takes from the catalog what the configuration leaves out. */
public final class DeploymentFactory {

    /**
     * What the catalog knows of a model at one provider.
     *
     * @param catalogName the model's name in {@link ModelCatalog#models}, if it is there
     */
    public record Known(@Nullable String catalogName, ModelMetadata metadata, ModelCapabilities capabilities) {
        public boolean isUnknown() {
            return metadata.price() == null && capabilities.guessed();
        }
    }

    private final ModelCatalog catalog;
    private final ResilienceSettings resilience;
    private final Map<String, ProviderCatalog> catalogsByProvider;

    /** Reads the price tables that the providers need, so it blocks. */
    public DeploymentFactory(
            ModelCatalog catalog,
            PricesFile pricesFile,
            Collection<Provider> providers,
            ResilienceSettings resilience) {
        this.catalog = catalog;
        this.resilience = resilience;
        this.catalogsByProvider = providers.stream()
                .collect(Collectors.toMap(
                        Provider::name, provider -> new ProviderCatalog(catalog, pricesFile, provider)));
    }

    public Known lookUp(Provider provider, String name) {
        return catalogOf(provider).lookUp(name);
    }

    /** @param configuredName the name of the model that the deployment belongs to */
    public Known lookUp(Provider provider, String upstreamModel, String configuredName) {
        Known known = lookUp(provider, upstreamModel);
        // An upstream name that the account's owner chose says nothing about the model, but the configured name may.
        return known.isUnknown() && provider.adapter().hasCustomModelNames() ? lookUp(provider, configuredName) : known;
    }

    /** Returns a sentence that says when the model was retired, if it was retired at this provider. */
    public Optional<String> retirementNotice(Provider provider, String upstreamModel) {
        return catalogOf(provider).reachesMaker() ? catalog.retirementNotice(upstreamModel) : Optional.empty();
    }

    /** Returns whether the provider is known to answer no more calls for the model. */
    boolean isGone(Provider provider, String upstreamModel) {
        return catalogOf(provider).reachesMaker()
                && catalog.find(upstreamModel)
                        .filter(ModelCatalog.Entry::isGone)
                        .isPresent();
    }

    /** Makes a deployment for a model that the configuration does not list. */
    public Deployment unconfigured(String id, Provider provider, String upstreamModel) {
        Known known = lookUp(provider, upstreamModel);
        return new Deployment(
                id,
                provider,
                upstreamModel,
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

    private ProviderCatalog catalogOf(Provider provider) {
        return requireNonNull(catalogsByProvider.get(provider.name()));
    }
}
