package io.drover.provider;

import io.drover.common.Digests;

/**
 * One of a provider's keys.
 *
 * @param id the start of its SHA-256: the same on every replica, and safe to show
 */
public record ProviderKey(String id, String secret) {

    /** Anything shorter is a placeholder for a local server, and likely to be an ordinary word. */
    private static final int MIN_REDACTED_LENGTH = 8;

    public static ProviderKey of(String secret) {
        return new ProviderKey(Digests.sha256Hex(secret).substring(0, 8), secret);
    }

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
