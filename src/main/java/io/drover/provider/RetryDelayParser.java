package io.drover.provider;

import io.drover.provider.spi.ProviderError;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the wait that the body of an error asks for. */
final class RetryDelayParser {
    private static final Pattern RETRY_DELAY = Pattern.compile(
            "(?i)(?:retry|try again) (?:in|after) (?:(\\d{1,2})h)?(?:(\\d{1,4})m)?(\\d{1,6}(?:\\.\\d{1,12})?) ?(ms|s)");
    private static final Pattern DAILY_QUOTA_ID = Pattern.compile("(?i)\"quotaId\":\"[^\"]*(PerDay|Daily)");
    private static final Pattern DAILY_QUOTA_MESSAGE = Pattern.compile("(?i)too many tokens per day");

    private RetryDelayParser() {}

    static @Nullable Duration parse(ProviderError error) {
        JsonNode details = error.json().path("details");
        // When a daily quota is spent, Gemini asks for a wait of a few seconds, and Bedrock asks for none.
        if (DAILY_QUOTA_ID.matcher(details.toString()).find() || error.beginsWith(DAILY_QUOTA_MESSAGE)) {
            return Duration.ofHours(1);
        }
        String delay = details.findValues("retryDelay").stream()
                .map(node -> node.asString(""))
                .findFirst()
                .orElse("");
        Matcher wait = RETRY_DELAY.matcher("retry in " + delay + " " + error.message());
        if (!wait.find()) {
            return null;
        }
        double millis = Double.parseDouble(wait.group(3)) * (wait.group(4).length() == 1 ? 1000 : 1);
        return Duration.ofHours(wait.group(1) == null ? 0 : Long.parseLong(wait.group(1)))
                .plusMinutes(wait.group(2) == null ? 0 : Long.parseLong(wait.group(2)))
                .plusMillis((long) Math.ceil(millis));
    }
}
