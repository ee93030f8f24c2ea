package io.drover.access;

/**
 * An issued key that is no longer accepted.
 *
 * @param reason a sentence for the ledger. The key's holder is not told it.
 */
public record RetiredKey(ClientKey key, String reason) {}
