package io.drover.model;

import io.drover.common.Dialect;
import io.drover.common.ModelCapabilities;
import io.drover.common.Operation;
import io.drover.common.RateLimits;
import io.drover.provider.Provider;
import org.jspecify.annotations.Nullable;

/**
 * A model as one provider serves it.
 *
 * @param id a unique name that is stable across reloads and safe in a URL path
 * @param upstreamModel the provider's name for the model
 * @param limits the quota of each of the provider's keys
 */
public record Deployment(
        String id,
        Provider provider,
        String upstreamModel,
        int weight,
        RateLimits limits,
        @Nullable CanarySettings canary,
        ResilienceSettings.Breaker breaker,
        ModelMetadata metadata,
        ModelCapabilities capabilities) {

    /**
     * Returns the dialect in which to send a call. This is the caller's own dialect wherever the model can serve the
     * call in it.
     */
    public Dialect dialectFor(Dialect callerDialect, Operation operation, boolean hasTools) {
        boolean needsResponses = hasTools && capabilities.toolsNeedResponses();
        return provider.adapter()
                .dialectFor(
                        needsResponses && callerDialect == Dialect.CHAT ? Dialect.RESPONSES : callerDialect, operation);
    }

    /**
     * Returns an opaque id for the model and the account, to which reasoning state is bound. It is a hash, so that
     * callers learn the name of neither.
     */
    public String reasoningIssuerId() {
        return Integer.toHexString((provider.name() + "\n" + upstreamModel).hashCode());
    }
}
