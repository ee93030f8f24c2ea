package io.drover.config;

import jakarta.validation.constraints.Pattern;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A provider's {@code credentials}, as they are written. */
public record CredentialsEntry(
        @Pattern(regexp = "[\\w-]+", message = "must be an access key's id, such as AKIAIOSFODNN7EXAMPLE") @Nullable
        String accessKeyId,

        @Pattern(regexp = "[!-~]+", message = ONE_WORD_MESSAGE) @Nullable
        String secretAccessKey,

        @Pattern(regexp = "[!-~]+", message = ONE_WORD_MESSAGE) @Nullable
        String sessionToken,

        @Pattern(
                regexp = "arn:[\\w-]+:iam::\\d{12}:role/[!-~]+",
                message = "must look like arn:aws:iam::111122223333:role/drover")
        @Nullable
        String roleArn,

        @Nullable String file,
        @Nullable Identity identity,
        @Nullable String tenantId,
        @Nullable String clientId,

        @Pattern(regexp = "[!-~]+", message = ONE_WORD_MESSAGE) @Nullable
        String clientSecret,

        @Nullable String authorityHost,

        @Pattern(regexp = "[!-~]+/\\.default", message = "must look like https://ai.azure.com/.default") @Nullable
        String scope) {

    /** The kinds of Entra identity that need no secret. */
    public enum Identity {
        WORKLOAD,
        MANAGED
    }

    private static final String ONE_WORD_MESSAGE = "must have no space and no character outside ASCII";

    static final CredentialsEntry NONE =
            new CredentialsEntry(null, null, null, null, null, null, null, null, null, null, null);

    /** Returns the names of the settings that have a value. */
    List<String> givenSettings() {
        return Stream.of(
                        nameIfGiven("access-key-id", accessKeyId),
                        nameIfGiven("secret-access-key", secretAccessKey),
                        nameIfGiven("session-token", sessionToken),
                        nameIfGiven("role-arn", roleArn),
                        nameIfGiven("file", file),
                        nameIfGiven("identity", identity),
                        nameIfGiven("tenant-id", tenantId),
                        nameIfGiven("client-id", clientId),
                        nameIfGiven("client-secret", clientSecret),
                        nameIfGiven("authority-host", authorityHost),
                        nameIfGiven("scope", scope))
                .flatMap(Optional::stream)
                .toList();
    }

    @Override
    public String toString() {
        return givenSettings().toString();
    }

    private static Optional<String> nameIfGiven(String name, @Nullable Object value) {
        return value == null ? Optional.empty() : Optional.of(name);
    }
}
