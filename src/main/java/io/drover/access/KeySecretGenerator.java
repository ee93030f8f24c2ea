package io.drover.access;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Generates random secrets for keys. */
public final class KeySecretGenerator {
    static final String PREFIX = "drv-";

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int RANDOM_BYTES = 24;

    private KeySecretGenerator() {}

    public static String next() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return PREFIX + HexFormat.of().formatHex(bytes);
    }
}
