package io.drover.resilience;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the rate limit headers of a provider's reply. A malformed header is treated as absent. */
public final class ProviderRateLimitParser {
    /**
     * One limit as the headers report it.
     *
     * @param limit zero if the provider did not state it
     * @param reset the time until the limit is fully replenished, or zero if the provider did not
     * state it
     */
    public record Window(long limit, long remaining, Duration reset) {}

    private static final Pattern GO_DURATION_PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h|$)");
    private static final Map<String, Integer> UNIT_MILLIS =
            Map.of("ms", 1, "s", 1000, "", 1000, "m", 60_000, "h", 3_600_000);

    private final Function<String, @Nullable String> headers;
    private final Instant now;

    public ProviderRateLimitParser(Function<String, @Nullable String> headers, Instant now) {
        this.headers = headers;
        this.now = now;
    }

    public @Nullable Duration retryAfter() {
        // Azure may send 0 ms together with a longer wait in seconds.
        Duration precise = timeUntil(requireNonNullElse(headers.apply("retry-after-ms"), "0") + "ms");
        return precise == null || precise.isZero() ? timeUntil(headers.apply("retry-after")) : precise;
    }

    @Nullable
    Window requests() {
        Window openAi =
                window("x-ratelimit-limit-requests", "x-ratelimit-remaining-requests", "x-ratelimit-reset-requests");
        return openAi != null
                ? openAi
                : window(
                        "anthropic-ratelimit-requests-limit",
                        "anthropic-ratelimit-requests-remaining",
                        "anthropic-ratelimit-requests-reset");
    }

    /** Anthropic's plain {@code tokens} headers show whichever of its token limits is the tightest. */
    @Nullable
    Window tokens() {
        Window window = window("x-ratelimit-limit-tokens", "x-ratelimit-remaining-tokens", "x-ratelimit-reset-tokens");
        if (window == null) {
            window = window(
                    "anthropic-ratelimit-tokens-limit",
                    "anthropic-ratelimit-tokens-remaining",
                    "anthropic-ratelimit-tokens-reset");
        }
        return window != null
                ? window
                : window(
                        "anthropic-ratelimit-input-tokens-limit",
                        "anthropic-ratelimit-input-tokens-remaining",
                        "anthropic-ratelimit-input-tokens-reset");
    }

    private @Nullable Window window(String limit, String remaining, String reset) {
        long left = parseCount(headers.apply(remaining));
        return left < 0
                ? null
                : new Window(
                        Math.max(0, parseCount(headers.apply(limit))),
                        left,
                        requireNonNullElse(timeUntil(headers.apply(reset)), Duration.ZERO));
    }

    private static long parseCount(@Nullable String text) {
        try {
            return text == null ? -1 : Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    /**
     * Parses a number of seconds, a Go duration such as {@code 1m26.4s}, an RFC 3339 time or an
     * HTTP date.
     */
    private @Nullable Duration timeUntil(@Nullable String text) {
        if (text == null) {
            return null;
        }
        if (text.contains(":")) {
            try {
                DateTimeFormatter format =
                        text.contains(",") ? DateTimeFormatter.RFC_1123_DATE_TIME : DateTimeFormatter.ISO_DATE_TIME;
                Instant then = format.parse(text, Instant::from);
                return then.isAfter(now) ? Duration.between(now, then) : Duration.ZERO;
            } catch (DateTimeException e) {
                return null;
            }
        }
        double millis = 0;
        int consumed = 0;
        for (Matcher part = GO_DURATION_PART.matcher(text);
                part.find() && part.start() == consumed;
                consumed = part.end()) {
            millis += Double.parseDouble(part.group(1)) * UNIT_MILLIS.getOrDefault(part.group(2), 0);
        }
        return consumed > 0 && consumed == text.length() ? Duration.ofMillis((long) Math.ceil(millis)) : null;
    }
}
