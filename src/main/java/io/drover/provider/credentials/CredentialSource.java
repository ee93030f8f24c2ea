package io.drover.provider.credentials;

/** Asks a cloud for a credential. */
@FunctionalInterface
public interface CredentialSource {

    /** Fetches a new credential, and never one that a library has kept. This method blocks. */
    Credential fetch() throws Exception;
}
