package io.drover.provider;

import org.jspecify.annotations.Nullable;

/** How a provider's cloud credentials are fetched. A reload that leaves these settings equal keeps the credentials. */
public record CredentialSettings(
        String provider, CloudIdentity identity, @Nullable String sslBundle, ProxyRule proxy) {

    /** Returns the key that stands for these credentials in cooldowns and records. Its id changes with the identity. */
    public ProviderKey key() {
        return new ProviderKey(
                ProviderKey.of(identity + " " + identity.secrets()).id(), "");
    }
}
