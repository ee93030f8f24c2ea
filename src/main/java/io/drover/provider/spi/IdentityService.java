package io.drover.provider.spi;

/** A service that issues the credentials which a provider takes in place of an API key. */
public enum IdentityService {
    AWS,
    GOOGLE,
    ENTRA_FOR_AZURE_OPENAI,
    ENTRA_FOR_FOUNDRY;

    /** Returns whether a provider with neither keys nor credentials uses those that its environment offers. */
    public boolean hasDefaultCredentials() {
        return this == AWS || this == GOOGLE;
    }
}
