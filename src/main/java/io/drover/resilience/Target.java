package io.drover.resilience;

import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.Provider;
import io.drover.provider.ProviderKey;

/**
 * One place where a call can be tried.
 *
 * @param namedByCaller whether the caller named this model; if not, what it would refuse is fitted first
 */
public record Target(Model model, Deployment deployment, ProviderKey key, boolean namedByCaller) {
    public Provider provider() {
        return deployment.provider();
    }

    public boolean isCanary() {
        return deployment.canary() != null;
    }

    public boolean sharesModelWith(Target other) {
        return model.name().equals(other.model.name());
    }

    public boolean sharesDeploymentWith(Target other) {
        return deployment.id().equals(other.deployment.id());
    }

    /** Names the provider account, which owns stored responses. */
    public String account() {
        return provider().name() + "/" + key.id();
    }
}
