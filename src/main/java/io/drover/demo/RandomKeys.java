package io.drover.demo;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes the demo's keys. Fixed ones would be a default password for whoever binds the demo to a public address. */
final class RandomKeys {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int RANDOM_BYTES = 16;

    private RandomKeys() {}

    static String next(String prefix) {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return prefix + HexFormat.of().formatHex(bytes);
    }
}
