package io.drover.resilience;

import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.Provider;
import io.drover.provider.ProviderAccount;
import io.drover.provider.ProviderKey;

/**
 * The model, deployment and provider key to which an attempt is sent.
 *
 * @param namedByCaller whether the caller named this model. If not, the request is first adapted to
 * the model.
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

    /** Identifies the provider account, which is what owns stored responses. */
    public String account() {
        return new ProviderAccount(provider(), key).name();
    }
}
