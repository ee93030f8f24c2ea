package io.drover.ledger;

/**
 * One request to a provider.
 *
 * @param modelLabel the model's name in meters
 * @param providerKey the key's id
 * @param outcome {@code ok}, or a failure's label
 * @param startMs after the start of its call
 */
public record AttemptRecord(
        String model,
        String modelLabel,
        String provider,
        String providerKey,
        String outcome,
        long startMs,
        long latencyMs,
        Bill bill) {}
