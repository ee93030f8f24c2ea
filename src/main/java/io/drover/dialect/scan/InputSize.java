package io.drover.dialect.scan;

/**
 * How much input a request carries, as far as its bytes tell.
 *
 * @param estimatedTokens an estimate
 * @param maxTokens an upper bound for the text and the images in the body
 * @param unsizedItems how many documents, recordings and references it has whose size in tokens cannot be told
 * @param refersToStored whether it names a file, a cache or a conversation that one provider account holds
 * @param asksForLongCache whether it may be written to the provider's cache at the price of the longer lifetime
 */
public record InputSize(
        long estimatedTokens, long maxTokens, int unsizedItems, boolean refersToStored, boolean asksForLongCache) {}
