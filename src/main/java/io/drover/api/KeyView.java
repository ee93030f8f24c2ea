package io.drover.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drover.access.KeyPolicy;
import io.drover.access.Principal;
import io.drover.access.Spend;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key as the API shows it.
 *
 * @param source {@code config} or {@code issued}
 * @param status {@code active}, {@code expired}, {@code revoked} or {@code unreadable}
 * @param previousSecretExpiresAt the end of a rotation's grace, or null if none is running
 * @param blockedBy whose budget is spent, such as {@code key} or {@code team}, if the key is otherwise active
 * @param warnings what an administrator should know, such as names in the key's policy that the
 * configuration does not have
 * @param secret present only in the reply to the request that generated it
 */
public record KeyView(
        String id,
        @JsonUnwrapped KeyPolicy policy,
        String source,
        String status,
        @Nullable Instant createdAt,
        @Nullable Instant revokedAt,
        @Nullable Instant previousSecretExpiresAt,
        Spend spend,
        @Nullable String blockedBy,
        List<String> warnings,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String secret) {

    KeyView withWarning(String newStatus, String warning) {
        List<String> all = Stream.concat(Stream.of(warning), warnings.stream()).toList();
        return with(newStatus, all, secret);
    }

    /** Members get no warnings, because those name models, providers and teams that may not be theirs to know. */
    public KeyView shownTo(Principal principal) {
        return principal.seesEverything() ? this : with(status, List.of(), secret);
    }

    public KeyView withSecret(@Nullable String newSecret) {
        return with(status, warnings, newSecret);
    }

    private KeyView with(String newStatus, List<String> newWarnings, @Nullable String newSecret) {
        return new KeyView(
                id,
                policy,
                source,
                newStatus,
                createdAt,
                revokedAt,
                previousSecretExpiresAt,
                spend,
                blockedBy,
                newWarnings,
                newSecret);
    }
}
