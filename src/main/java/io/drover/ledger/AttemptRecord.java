package io.drover.ledger;

/**
 * The ledger's record of one request to a provider.
 *
 * @param providerKey the id of the provider key, never the key itself
 * @param outcome {@code ok}, {@code interrupted}, or a failure's label
 * @param startMs the time from the start of the call to the start of this attempt
 */
public record AttemptRecord(
        String model,
        String provider,
        String providerKey,
        String outcome,
        long startMs,
        long latencyMs,
        Bill bill,
        ProviderReply reply) {}
