package io.drover.provider.spi;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;

/**
 * What one attempt asks of a provider.
 *
 * @param model the provider's own name for the model
 */
public record ProviderRoute(ProviderApi api, Operation operation, String model, boolean stream) {}
