package io.drover.gateway.route;

import io.drover.gateway.conversation.ConversationMemoryFilter;
import io.drover.gateway.failover.FailoverFilter;
import io.drover.gateway.filter.attempt.AttemptJournalFilter;
import io.drover.gateway.filter.attempt.BudgetReservationFilter;
import io.drover.gateway.filter.attempt.CircuitBreakerFilter;
import io.drover.gateway.filter.attempt.ForwardingFilter;
import io.drover.gateway.filter.attempt.HiddenInputLimitFilter;
import io.drover.gateway.filter.attempt.PricingFilter;
import io.drover.gateway.filter.attempt.ProviderAuthFilter;
import io.drover.gateway.filter.attempt.ProviderHeadersFilter;
import io.drover.gateway.filter.attempt.ProviderQuotaFilter;
import io.drover.gateway.filter.attempt.RequestEditFilter;
import io.drover.gateway.filter.attempt.RequestRewriteFilter;
import io.drover.gateway.filter.call.AuthenticationFilter;
import io.drover.gateway.filter.call.CaptureFilter;
import io.drover.gateway.filter.call.EmbeddingsSplitFilter;
import io.drover.gateway.filter.call.KeyAdmissionFilter;
import io.drover.gateway.filter.call.ReasoningStateFetchFilter;
import io.drover.gateway.filter.call.ReplyCacheFilter;
import io.drover.gateway.filter.call.RequestBodyFilter;
import io.drover.gateway.filter.call.TargetSelectionFilter;
import io.drover.gateway.filter.call.TokenCountFallbackFilter;
import io.drover.gateway.promptcache.CacheMissFilter;
import io.drover.gateway.responses.StateHolderFilter;
import io.drover.gateway.responses.StoredResponseFilter;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The one ordered list of Drover's filters. Every call runs through it, whether it came over HTTP or from Drover itself. */
@Component
final class CallPipeline implements GatewayFilterChain {
    private static final List<Class<? extends GatewayFilter>> FILTERS = List.of(
            // These run once for each call.
            AuthenticationFilter.class,
            RequestBodyFilter.class,
            KeyAdmissionFilter.class,
            ConversationMemoryFilter.class,
            StoredResponseFilter.class,
            CaptureFilter.class,
            ReplyCacheFilter.class,
            TargetSelectionFilter.class,
            StateHolderFilter.class,
            ReasoningStateFetchFilter.class,
            CacheMissFilter.class,
            TokenCountFallbackFilter.class,
            EmbeddingsSplitFilter.class,
            FailoverFilter.class,
            // These run once for each attempt. The request is rewritten before it takes any money or quota, because
            // both follow what is really sent, and because a target may be unable to express the request.
            CircuitBreakerFilter.class,
            RequestRewriteFilter.class,
            ProviderHeadersFilter.class,
            RequestEditFilter.class,
            PricingFilter.class,
            HiddenInputLimitFilter.class,
            BudgetReservationFilter.class,
            ProviderQuotaFilter.class,
            AttemptJournalFilter.class,
            ProviderAuthFilter.class,
            ForwardingFilter.class);

    private final List<GatewayFilter> filters;

    CallPipeline(BeanFactory beans) {
        this.filters = FILTERS.stream().<GatewayFilter>map(beans::getBean).toList();
    }

    List<GatewayFilter> filters() {
        return filters;
    }

    /** Runs the filters outside a Gateway route, for an internal call. */
    @Override
    public Mono<Void> filter(ServerWebExchange exchange) {
        return chainFrom(0).filter(exchange);
    }

    private GatewayFilterChain chainFrom(int index) {
        return exchange -> Mono.defer(() -> filters.get(index).filter(exchange, chainFrom(index + 1)));
    }
}
