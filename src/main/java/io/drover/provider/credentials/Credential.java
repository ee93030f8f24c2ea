package io.drover.provider.credentials;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A credential that a cloud has issued. It is used on event loops, so its methods must not block. */
public interface Credential {

    /** Returns the headers that authenticate the request, with their names in lower case. */
    Map<String, String> headersFor(SignableRequest request);

    /** Returns nothing if the credential's source does not say when it expires. */
    Optional<Instant> expiry();

    /** Returns the values that must never be shown. */
    List<String> secrets();

    /** Removes the secrets from a text. AWS quotes the session token when it refuses a signature. */
    default String redact(String text) {
        return CredentialErrors.redact(text, secrets());
    }
}
