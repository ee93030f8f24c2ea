package io.drover.common;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Ids that are unique, and sort by age. They are no secret. */
public final class Ids {
    private static final HexFormat HEX = HexFormat.of();

    /** Replicas seed their generators from the clock, so each also has a mark of its own. */
    private static final long PROCESS_SALT = new SecureRandom().nextLong();

    private Ids() {}

    /** Reads the system's source of randomness now, by loading this class, so that no event loop has to. */
    public static void initialize() {}

    public static String next(String prefix) {
        return next(prefix, Instant.now());
    }

    public static String next(String prefix, Instant time) {
        return lowestAt(prefix, time)
                + HEX.toHexDigits(PROCESS_SALT ^ ThreadLocalRandom.current().nextLong());
    }

    /** Sorts after every id made before {@code time}, and before every other. */
    public static String lowestAt(String prefix, Instant time) {
        return prefix + HEX.toHexDigits(time.toEpochMilli(), 12);
    }
}
