package io.drover.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.drover.access.KeyTerms;
import io.drover.access.Spend;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key as it is shown.
 *
 * @param source {@code config} or {@code issued}
 * @param status {@code active}, {@code expired} or {@code revoked}
 * @param warnings names in its terms that the configuration does not have
 * @param secret only in the answer to its issue
 */
public record KeyView(
        String id,
        @JsonUnwrapped KeyTerms terms,
        String source,
        String status,
        @Nullable Instant createdAt,
        @Nullable Instant revokedAt,
        Spend spend,
        List<String> warnings,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String secret) {

    public KeyView with(String newSecret) {
        return new KeyView(id, terms, source, status, createdAt, revokedAt, spend, warnings, newSecret);
    }
}
