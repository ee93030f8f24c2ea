package io.drover.provider;

import io.drover.common.Digests;
import org.jspecify.annotations.Nullable;

/**
 * One of a provider's API keys.
 *
 * @param id the start of the key's SHA-256 digest, which is the same on every replica and safe to show
 * @param source where the configuration lists the key, in words, or null if it is not one of {@code api-keys}
 */
public record ProviderKey(
        String id, String secret, @Nullable String source) {

    /** A shorter key is a placeholder for a local server and may be an ordinary word, so it is not redacted. */
    private static final int MIN_REDACTED_LENGTH = 8;

    public ProviderKey(String id, String secret) {
        this(id, secret, null);
    }

    public static ProviderKey of(String secret) {
        return new ProviderKey(Digests.sha256Hex(secret).substring(0, 8), secret);
    }

    public ProviderKey listedAt(String place) {
        return new ProviderKey(id, secret, place);
    }

    /** Returns whether this is the empty key of a server that takes none. */
    public boolean isAbsent() {
        return secret.isEmpty();
    }

    String redact(String text) {
        return secret.length() < MIN_REDACTED_LENGTH ? text : text.replace(secret, "[key " + id + "]");
    }

    @Override
    public String toString() {
        return id;
    }
}
