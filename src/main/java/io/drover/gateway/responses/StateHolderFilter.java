package io.drover.gateway.responses;

import static java.util.Objects.requireNonNull;

import io.drover.common.Dialect;
import io.drover.common.ProviderApi;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.Continuation;
import io.drover.resilience.Target;
import io.drover.routing.RoutePlan;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sends a call that continues stored state to the targets that can continue it. */
@Component
public final class StateHolderFilter implements CallFilter {

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        Continuation continuation = call.body().continuation();
        if (continuation != null) {
            call.setTargets(targetsFor(call, requireNonNull(call.plan()), continuation));
        }
        return next;
    }

    private static List<Target> targetsFor(Call call, RoutePlan plan, Continuation continuation) {
        Predicate<Target> takesIds = target -> target.deployment()
                        .apiFor(
                                Dialect.RESPONSES,
                                call.endpoint().operation(),
                                call.summary().hasTools())
                == ProviderApi.RESPONSES;
        List<Target> holders = plan.targets().stream()
                .filter(takesIds)
                .filter(continuation::isHeldBy)
                .toList();
        // A provider's conversation does not fail over, because it would lack the turn that another provider answered.
        boolean staysWithHolder = continuation.isConversation()
                && holders.stream().anyMatch(plan.targets().get(0)::sharesModelWith);
        if (continuation.isExpanded() && !staysWithHolder) {
            // The holder goes first only among the targets of its own model, because the caller has chosen the model.
            List<String> models =
                    plan.targets().stream().map(target -> target.model().name()).toList();
            return plan.targets().stream()
                    .sorted(Comparator.comparingInt((Target target) ->
                                    models.indexOf(target.model().name()))
                            .thenComparing(target -> !holders.contains(target)))
                    .toList();
        }
        if (!holders.stream().allMatch(Target::isCanary)) {
            return holders;
        }
        // Without a known holder, the targets are tried in turn. A canary needs them too, because its errors are never
        // shown to the caller.
        List<Target> candidates = Stream.concat(
                        holders.stream(),
                        plan.targets().stream().filter(target -> continuation.isExpanded() || takesIds.test(target)))
                .distinct()
                .toList();
        if (candidates.stream().allMatch(Target::isCanary)) {
            throw continuation.notHeld();
        }
        return candidates;
    }
}
