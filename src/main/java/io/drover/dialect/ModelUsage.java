package io.drover.dialect;

import io.drover.conversation.Usage;

/**
 * The token usage of one model that ran within a reply.
 *
 * @param model the provider's name for the model; empty if the reply gives none
 * @param estimated whether Drover estimated the counts
 */
public record ModelUsage(String model, Usage usage, boolean estimated) {}
