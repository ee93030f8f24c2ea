package io.drover.access;

import io.drover.common.CallFailure;
import io.drover.config.QuantityParser;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A request to give a key a new secret.
 *
 * @param grace how long the key's earlier secrets go on working at most
 */
public record KeyRotation(Duration grace) {

    private static final String GRACE = "grace";
    private static final Duration MAX_GRACE = Duration.ofDays(365);

    /** @throws CallFailure if a field is unknown or invalid */
    public static KeyRotation read(JsonNode json) {
        JsonFields.rejectUnknown(json, "", List.of(GRACE));
        return new KeyRotation(
                json.hasNonNull(GRACE) ? parseGrace(json.get(GRACE).asString("")) : Duration.ZERO);
    }

    private static Duration parseGrace(String text) {
        Duration grace;
        try {
            grace = QuantityParser.parseDuration(text);
        } catch (IllegalArgumentException e) {
            throw invalidGrace();
        }
        if (grace.compareTo(MAX_GRACE) > 0) {
            throw invalidGrace();
        }
        return grace;
    }

    private static CallFailure invalidGrace() {
        return JsonFields.invalid(
                GRACE,
                "must be a whole number with a unit, such as 30m, 1h or 7d, and at most " + MAX_GRACE.toDays() + "d");
    }
}
