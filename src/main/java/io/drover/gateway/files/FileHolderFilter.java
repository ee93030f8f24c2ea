package io.drover.gateway.files;

import static java.util.Objects.requireNonNull;

import io.drover.common.FailureKind;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.ownership.OwnershipRegistry;
import io.drover.resilience.Target;
import io.drover.routing.RoutePlan;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Refuses a call that names another key's file, and keeps the targets at the provider account that holds the call's files. */
@Component
public final class FileHolderFilter implements CallFilter {
    private final OwnershipRegistry ownership;

    FileHolderFilter(OwnershipRegistry ownership) {
        this.ownership = ownership;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        Set<String> ids = call.summary().input().fileIds();
        if (ids.isEmpty()) {
            return next;
        }
        return call.scope()
                .resume(ownership.find(ids))
                .mapNotNull(files -> FileHolder.of(files, call.caller().keys(), null))
                .doOnNext(account -> keepTargetsAt(account, call))
                .then(next);
    }

    private static void keepTargetsAt(String account, Call call) {
        RoutePlan plan = requireNonNull(call.plan());
        // A canary's errors are never shown to the caller, so it cannot be the only target.
        List<Target> holders = plan.targets().stream()
                .filter(target -> target.account().equals(account))
                .toList();
        if (holders.stream().allMatch(Target::isCanary)) {
            throw FailureKind.STATE_NOT_HELD.because(
                    ("The request names a file at a provider account that does not serve the"
                                    + " model %1$s to this key. Upload the file again with the header x-drover-model: %1$s.")
                            .formatted(plan.model().name()));
        }
        call.setTargets(holders);
    }
}
