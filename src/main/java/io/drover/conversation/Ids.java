package io.drover.conversation;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Ids that are unique, and sort by age. They are no secret. */
public final class Ids {
    private static final HexFormat HEX = HexFormat.of();

    /** Replicas seed their generators from the clock, so each also has a mark of its own. */
    private static final long PROCESS = new SecureRandom().nextLong();

    private Ids() {}

    /** Reads the system's source of randomness now, by loading this class, so that no event loop has to. */
    public static void seed() {}

    public static String next(String prefix) {
        return prefix
                + HEX.toHexDigits(System.currentTimeMillis(), 12)
                + HEX.toHexDigits(PROCESS ^ ThreadLocalRandom.current().nextLong());
    }
}
