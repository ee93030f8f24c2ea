package io.drover.provider.spi;

import org.jspecify.annotations.Nullable;

/**
 * The settings of a configured provider from which its adapter builds URLs.
 *
 * @param baseUrl the base URL, with no slash at its end
 * @param apiVersion the setting {@code api-version}, if the provider has one
 */
public record ProviderAddress(String baseUrl, @Nullable String apiVersion) {}
