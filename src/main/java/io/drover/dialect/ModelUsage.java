package io.drover.dialect;

import io.drover.conversation.Usage;

/**
 * The tokens of one model that ran within a reply.
 *
 * @param model the provider's name for it; empty if the reply gives none
 * @param estimated whether the counts are Drover's own
 */
public record ModelUsage(String model, Usage usage, boolean estimated) {}
