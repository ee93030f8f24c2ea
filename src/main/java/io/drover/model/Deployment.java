package io.drover.model;

import io.drover.common.Dialect;
import io.drover.common.ModelCapabilities;
import io.drover.common.Operation;
import io.drover.common.RateLimits;
import io.drover.provider.Provider;
import org.jspecify.annotations.Nullable;

/**
 * A model at one provider.
 *
 * @param id unique, stable across reloads and safe in a URL path
 * @param upstreamModel the provider's name for the model
 * @param limits what each of the provider's keys may use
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

    /** The dialect in which to put a call that came in {@code callers}: that one, wherever it will do. */
    public Dialect dialectFor(Dialect callerDialect, Operation operation, boolean hasTools) {
        boolean needsResponses = hasTools && capabilities.toolsNeedResponses();
        return provider.adapter()
                .dialectFor(
                        needsResponses && callerDialect == Dialect.CHAT ? Dialect.RESPONSES : callerDialect, operation);
    }

    /** Reasoning state is bound to a model and to an account, and callers need learn the name of neither. */
    public String reasoningIssuerId() {
        return Integer.toHexString((provider.name() + "\n" + upstreamModel).hashCode());
    }
}
