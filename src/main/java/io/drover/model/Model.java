package io.drover.model;

import java.util.List;

/**
 * A name that callers can ask for.
 *
 * @param metricLabel its name in meters, which never comes from a caller
 * @param fallbacks the names of other models, in order
 */
public record Model(
        String name,
        String metricLabel,
        List<String> aliases,
        Balance balance,
        List<Deployment> deployments,
        List<String> fallbacks,
        ResilienceSettings resilience) {

    public enum Balance {
        WEIGHT,
        LATENCY
    }

    /** The facts of the first deployment stand for the model in lists. */
    public ModelMetadata metadata() {
        return deployments.get(0).metadata();
    }
}
