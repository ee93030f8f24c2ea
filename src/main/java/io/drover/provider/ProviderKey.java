package io.drover.provider;

import io.drover.common.Digests;

/**
 * One of a provider's API keys.
 *
 * @param id the start of the key's SHA-256 digest, which is the same on every replica and safe to show
 */
public record ProviderKey(String id, String secret) {

    /** A shorter key is a placeholder for a local server and may be an ordinary word, so it is not redacted. */
    private static final int MIN_REDACTED_LENGTH = 8;

    public static ProviderKey of(String secret) {
        return new ProviderKey(Digests.sha256Hex(secret).substring(0, 8), secret);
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
