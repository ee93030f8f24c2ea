package io.drover.gateway.route;

import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.conversation.ConversationMemoryFilter;
import io.drover.gateway.extension.ExtensionFilter;
import io.drover.gateway.extension.ReplyHooksFilter;
import io.drover.gateway.failover.FailoverFilter;
import io.drover.gateway.files.FileHolderFilter;
import io.drover.gateway.filter.attempt.BudgetReservationFilter;
import io.drover.gateway.filter.attempt.CircuitBreakerFilter;
import io.drover.gateway.filter.attempt.HiddenInputLimitFilter;
import io.drover.gateway.filter.attempt.PricingFilter;
import io.drover.gateway.filter.attempt.ProviderHeadersFilter;
import io.drover.gateway.filter.attempt.ProviderQuotaFilter;
import io.drover.gateway.filter.attempt.RequestEditFilter;
import io.drover.gateway.filter.attempt.RequestRewriteFilter;
import io.drover.gateway.filter.call.CaptureFilter;
import io.drover.gateway.filter.call.EmbeddingsSplitFilter;
import io.drover.gateway.filter.call.KeyAdmissionFilter;
import io.drover.gateway.filter.call.ReasoningStateFetchFilter;
import io.drover.gateway.filter.call.ReplyCacheFilter;
import io.drover.gateway.filter.call.TargetSelectionFilter;
import io.drover.gateway.jobs.BackgroundResponseFilter;
import io.drover.gateway.promptcache.CacheMissFilter;
import io.drover.gateway.responses.StateHolderFilter;
import io.drover.gateway.responses.StoredResponseFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Waits for the key's limits, which with Redis {@link KeyAdmissionFilter} may leave to {@link ProviderQuotaFilter} to take. It is
 * put before the first filter between those two that is not known to be safe without them. A new filter therefore costs a round
 * trip until it is listed here, and cannot answer or work for a call that is over its limits.
 */
@Component
final class KeyLimitWaitFilter implements CallFilter {
    private static final Set<Class<? extends GatewayFilter>> SAFE_BEFORE_LIMITS = Set.of(
            // These act only on calls whose limits are never put off.
            ConversationMemoryFilter.class,
            StoredResponseFilter.class,
            CaptureFilter.class,
            FileHolderFilter.class,
            StateHolderFilter.class,
            BackgroundResponseFilter.class,
            // These act only after a wait in HeldKeyLimits.whenAdmitted.
            ExtensionFilter.class,
            ReplyHooksFilter.class,
            ReplyCacheFilter.class,
            HiddenInputLimitFilter.class,
            // These prepare the first attempt, and cannot answer the call without it.
            TargetSelectionFilter.class,
            ReasoningStateFetchFilter.class,
            CacheMissFilter.class,
            EmbeddingsSplitFilter.class,
            FailoverFilter.class,
            CircuitBreakerFilter.class,
            RequestRewriteFilter.class,
            ProviderHeadersFilter.class,
            RequestEditFilter.class,
            PricingFilter.class,
            BudgetReservationFilter.class);

    /** Returns the same filters, with this one among them if one of them needs it. */
    static List<Class<? extends GatewayFilter>> insertInto(List<Class<? extends GatewayFilter>> filters) {
        List<Class<? extends GatewayFilter>> result = new ArrayList<>(filters);
        int end = filters.indexOf(ProviderQuotaFilter.class);
        for (int index = filters.indexOf(KeyAdmissionFilter.class) + 1; index < end; index++) {
            if (!SAFE_BEFORE_LIMITS.contains(filters.get(index))) {
                result.add(index, KeyLimitWaitFilter.class);
                break;
            }
        }
        return result;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        return call.heldLimits().whenAdmitted(() -> next);
    }
}
