package io.drover.routing;

import io.drover.model.Deployment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Rotates calls among one model's deployments in proportion to their weights. */
final class WeightedRoundRobin {
    private final Map<String, Long> credit = new HashMap<>();
    private long calls;

    synchronized long nextCall() {
        return ++calls;
    }

    /**
     * Sorts by smooth weighted round robin, as nginx does. A deployment with a weight of zero is a standby, and comes
     * last.
     */
    synchronized void sortByWeight(List<Deployment> order, Predicate<Deployment> inService) {
        long total = 0;
        Set<String> activeIds = new HashSet<>();
        for (Deployment deployment : order) {
            if (deployment.weight() > 0 && inService.test(deployment)) {
                credit.merge(deployment.id(), (long) deployment.weight(), Long::sum);
                total += deployment.weight();
                activeIds.add(deployment.id());
            }
        }
        credit.keySet().retainAll(activeIds);
        order.sort(
                Comparator.<Deployment>comparingLong(deployment -> credit.getOrDefault(deployment.id(), Long.MIN_VALUE))
                        .reversed());
        if (total > 0) {
            credit.merge(order.get(0).id(), -total, Long::sum);
        }
    }
}
