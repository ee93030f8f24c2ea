package io.drover.config;

import io.drover.provider.ProviderType;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One entry of {@code providers}, as it is written. */
public record ProviderEntry(
        @NotNull(message = Settings.REQUIRED_MESSAGE)
        @Pattern(
                regexp = "[\\w.-]{1,64}",
                message = "must be 1 to 64 ASCII letters, digits, dots, dashes or underscores")
        String name,

        @NotNull(message = Settings.REQUIRED_MESSAGE) ProviderType type,
        @Nullable String baseUrl,
        @DefaultValue List<String> apiKeys,
        @Valid @Nullable CredentialsEntry credentials,
        @DefaultValue Map<String, String> headers,
        @Nullable String sslBundle,
        @Nullable String proxy,

        @Pattern(regexp = "[\\w.-]+", message = "must look like 2025-04-01-preview") @Nullable
        String apiVersion,

        @Pattern(regexp = REGION, message = "must look like us-east-1") @Nullable
        String region,

        @Pattern(regexp = "[\\w.:-]+", message = "must be a Google Cloud project's id or number") @Nullable
        String project,

        @Pattern(regexp = "(?i)[a-z][a-z\\d-]*", message = "must look like global, eu or us-east5") @Nullable
        String location,

        @DefaultValue List<String> allowedBetas,
        boolean serveCatalog,

        @DefaultValue
        List<@Pattern(regexp = NAME_PATTERN, message = "must end in its only *, as in claude-*") String> serveNames,

        @DefaultValue("10000") @Positive int maxConnections) {

    public static final String NAME_PATTERN = "(\\w[\\w.:@/+-]{0,198})?\\*";

    static final String REGION = "(?i)[a-z]+(-[a-z]+)+-\\d+";

    /** Returns whether an entry of {@code headers} with this name takes the place of a key or of credentials. */
    public static boolean isKeyHeader(String name) {
        return name.matches("(?i)authorization|(x-(goog-)?)?api-key");
    }

    static ProviderEntry fromEnvironment(
            ProviderType type, @Nullable String baseUrl, String keys, @Nullable String region) {
        return new ProviderEntry(
                type.label(),
                type,
                baseUrl,
                List.of(keys),
                null,
                Map.of(),
                null,
                null,
                null,
                region,
                null,
                null,
                List.of(),
                true,
                List.of(),
                10_000);
    }
}
