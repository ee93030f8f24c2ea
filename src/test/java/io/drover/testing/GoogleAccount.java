package io.drover.testing;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Makes the key file of a Google service account, and the replies of its token endpoint. */
public final class GoogleAccount {

    private static final String PRIVATE_KEY = newPrivateKey();

    private GoogleAccount() {}

    public static String keyFile(String name, String tokenUrl) {
        return JsonMapper.shared()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(Map.of(
                        "type", "service_account",
                        "client_id", "1",
                        "client_email", name + "@acme.example",
                        "private_key_id", "1",
                        "private_key", PRIVATE_KEY,
                        "quota_project_id", "billed",
                        "token_uri", tokenUrl));
    }

    public static Script grant(String token) {
        return Script.ok("{\"access_token\":\"" + token + "\",\"expires_in\":3600}");
    }

    private static String newPrivateKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                    .formatted(Base64.getEncoder()
                            .encodeToString(
                                    generator.generateKeyPair().getPrivate().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
