package io.drover.catalog;

import io.drover.conversation.Accepts;
import io.drover.conversation.Dialect;
import io.drover.conversation.Operation;
import io.drover.conversation.RateLimits;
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
        Settings.@Nullable Canary canary,
        Resilience.Breaker breaker,
        ModelFacts facts,
        Accepts accepts) {

    /** The dialect in which to put a call that came in {@code callers}: that one, wherever it will do. */
    public Dialect dialectFor(Dialect callers, Operation operation, boolean hasTools) {
        boolean chatWillNotDo = hasTools && accepts.toolsNeedResponses();
        return provider.type()
                .dialectFor(chatWillNotDo && callers == Dialect.CHAT ? Dialect.RESPONSES : callers, operation);
    }

    /** Reasoning state is bound to a model and to an account, and callers need learn the name of neither. */
    public String issuer() {
        return Integer.toHexString((provider.name() + "\n" + upstreamModel).hashCode());
    }
}
