package io.drover.gateway.route;

import static java.util.Objects.requireNonNull;

import io.drover.common.Operation;
import io.drover.gateway.call.CallExchange;
import io.drover.gateway.call.FilterChains;
import io.drover.gateway.call.OperationHandler;
import io.drover.gateway.call.OperationHandlers;
import io.drover.gateway.conversation.ConversationMemoryFilter;
import io.drover.gateway.extension.ExtensionFilter;
import io.drover.gateway.extension.ReplyHooksFilter;
import io.drover.gateway.failover.FailoverFilter;
import io.drover.gateway.files.FileHolderFilter;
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
import io.drover.gateway.filter.call.TargetSelectionFilter;
import io.drover.gateway.filter.call.TokenCountFallbackFilter;
import io.drover.gateway.jobs.BackgroundResponseFilter;
import io.drover.gateway.promptcache.CacheMissFilter;
import io.drover.gateway.responses.StateHolderFilter;
import io.drover.gateway.responses.StoredResponseFilter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The one ordered list of Drover's filters. Every call runs through those that its operation needs, whether it came over HTTP
 * or from Drover itself.
 */
@Component
final class CallPipeline implements GatewayFilterChain {

    /** A place in the list, which gives its filter for an operation, or null if the operation needs none there. */
    private interface Step {
        @Nullable
        Class<? extends GatewayFilter> filterFor(Operation operation, OperationHandler handler);
    }

    private static final List<Step> STEPS = List.of(
            // These run once for each call.
            always(AuthenticationFilter.class),
            (operation, handler) -> handler.bodyReader(operation),
            always(KeyAdmissionFilter.class),
            always(ConversationMemoryFilter.class),
            optional(StoredResponseFilter.class),
            always(ExtensionFilter.class),
            optional(CaptureFilter.class),
            always(ReplyHooksFilter.class),
            optional(ReplyCacheFilter.class),
            always(TargetSelectionFilter.class),
            always(FileHolderFilter.class),
            optional(StateHolderFilter.class),
            optional(ReasoningStateFetchFilter.class),
            optional(CacheMissFilter.class),
            optional(TokenCountFallbackFilter.class),
            optional(EmbeddingsSplitFilter.class),
            always(FailoverFilter.class),
            // These run once for each attempt. The request is rewritten before it takes any money or quota, because
            // both follow what is really sent, and because a target may be unable to express the request.
            always(CircuitBreakerFilter.class),
            always(RequestRewriteFilter.class),
            always(ProviderHeadersFilter.class),
            optional(RequestEditFilter.class),
            always(PricingFilter.class),
            optional(HiddenInputLimitFilter.class),
            optional(BackgroundResponseFilter.class),
            // Nothing may stand between these two, because with Redis the second sends what the first has asked for.
            unlessFree(BudgetReservationFilter.class),
            always(ProviderQuotaFilter.class),
            always(AttemptJournalFilter.class),
            always(ProviderAuthFilter.class),
            always(ForwardingFilter.class));

    private final Map<Operation, GatewayFilterChain> chains = new EnumMap<>(Operation.class);

    CallPipeline(BeanFactory beans, OperationHandlers handlers) {
        handlers.forEach((operation, handler) -> chains.put(operation, chainOf(operation, handler, beans)));
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange) {
        return requireNonNull(
                        chains.get(CallExchange.callIn(exchange).endpoint().operation()))
                .filter(exchange);
    }

    private static GatewayFilterChain chainOf(Operation operation, OperationHandler handler, BeanFactory beans) {
        List<GatewayFilter> filters = new ArrayList<>();
        for (Class<? extends GatewayFilter> type : KeyLimitWaitFilter.insertInto(filtersFor(operation, handler))) {
            filters.add(beans.getBean(type));
        }
        return FilterChains.of(filters);
    }

    private static List<Class<? extends GatewayFilter>> filtersFor(Operation operation, OperationHandler handler) {
        List<Class<? extends GatewayFilter>> types = new ArrayList<>();
        for (Step step : STEPS) {
            Class<? extends GatewayFilter> type = step.filterFor(operation, handler);
            if (type != null) {
                types.add(type);
            }
        }
        return types;
    }

    private static Step always(Class<? extends GatewayFilter> filter) {
        return (operation, handler) -> filter;
    }

    private static Step unlessFree(Class<? extends GatewayFilter> filter) {
        return (operation, handler) -> operation.isFree() ? null : filter;
    }

    private static Step optional(Class<? extends GatewayFilter> filter) {
        return (operation, handler) -> handler.optionalFilters().contains(filter) ? filter : null;
    }
}
