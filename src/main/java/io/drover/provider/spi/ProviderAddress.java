package io.drover.provider.spi;

import org.jspecify.annotations.Nullable;

/**
 * The settings of a configured provider from which its adapter builds URLs.
 *
 * @param baseUrl the base URL, with no slash at its end
 * @param apiVersion Azure's {@code api-version}
 * @param region Bedrock's {@code region} or Vertex's {@code location}, in lower case; empty for any other provider
 * @param project Vertex's {@code project}, which express mode does without
 */
public record ProviderAddress(
        String baseUrl,
        @Nullable String apiVersion,
        String region,
        @Nullable String project) {

    public static ProviderAddress of(String baseUrl) {
        return new ProviderAddress(baseUrl, null, "", null);
    }
}
