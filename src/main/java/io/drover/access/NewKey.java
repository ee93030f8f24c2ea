package io.drover.access;

import io.drover.config.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request to issue a key.
 *
 * @param secretHash the SHA-256 of an existing secret that is brought in, or null to generate a secret
 */
public record NewKey(KeyPolicy policy, @Nullable String secretHash) {

    static final String SECRET = "secret";
    static final String SECRET_SHA256 = "secret_sha256";

    private static final List<String> FIELDS = Stream.concat(
                    KeyPolicyJson.FIELDS.stream(), Stream.of(SECRET, SECRET_SHA256))
            .toList();
    private static final int MIN_SECRET_LENGTH = 16;
    private static final int MAX_SECRET_LENGTH = 1000;

    /**
     * This method may block.
     *
     * @throws io.drover.common.CallFailure for the first field that is invalid
     */
    public static NewKey read(ObjectNode json) {
        JsonFields.rejectUnknown(json, "", FIELDS);
        Settings.KeyEntry entry = KeyPolicyJson.readEntry(json);
        String secret = entry.secret();
        if (secret != null && (secret.length() < MIN_SECRET_LENGTH || secret.length() > MAX_SECRET_LENGTH)) {
            throw JsonFields.invalid(
                    SECRET, "must have %d to %d characters".formatted(MIN_SECRET_LENGTH, MAX_SECRET_LENGTH));
        }
        boolean isBroughtIn = secret != null || entry.secretSha256() != null;
        return new NewKey(KeyPolicyJson.policyOf(entry, json), isBroughtIn ? entry.secretHash() : null);
    }
}
