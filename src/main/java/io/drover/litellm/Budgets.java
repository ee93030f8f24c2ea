package io.drover.litellm;

import io.drover.config.Budget.Period;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts LiteLLM's {@code max_budget} and {@code budget_duration}, and never allows more spend than they did. */
final class Budgets {

    static final String BOUNDLESS_ADVICE = "A billion dollars or more counts as no budget.";

    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(s|m|h|d|w|mo)");
    private static final Map<String, String> WORDS =
            Map.of("hourly", "1h", "daily", "1d", "weekly", "1w", "monthly", "1mo");
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Duration MONTH = Duration.ofDays(30);
    private static final Map<String, Duration> UNITS = Map.of(
            "s",
            Duration.ofSeconds(1),
            "m",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "d",
            DAY,
            "w",
            WEEK,
            "mo",
            MONTH);

    private Budgets() {}

    static boolean isBoundless(BigDecimal usd) {
        return usd.compareTo(BigDecimal.valueOf(1_000_000_000)) >= 0;
    }

    /** Drops the decimals that the ledger's totals do not have. */
    static BigDecimal rounded(BigDecimal usd) {
        return usd.setScale(12, RoundingMode.DOWN);
    }

    /**
     * @param duration empty if the budget never renews
     * @param note is told if Drover has no such period
     */
    static Section of(Object usd, String duration, Consumer<String> note) {
        Optional<Duration> length = lengthOf(duration.toLowerCase(Locale.ROOT));
        Period period = length.map(Budgets::periodOfAtLeast).orElse(Period.TOTAL);
        if (!duration.isEmpty()
                && length.filter(each -> each.equals(DAY) || each.equals(WEEK) || each.equals(MONTH))
                        .isEmpty()) {
            note.accept(
                    "is not a day, a week or a month, so the budget has the period %s. Adjust its amount and period."
                            .formatted(period.label()));
        }
        return new Section().put("usd", usd).put("period", period.label());
    }

    private static Optional<Duration> lengthOf(String duration) {
        Matcher parts = DURATION.matcher(WORDS.getOrDefault(duration, duration));
        return parts.matches()
                ? Optional.ofNullable(UNITS.get(parts.group(2)))
                        .map(unit -> unit.multipliedBy(Long.parseLong(parts.group(1))))
                : Optional.empty();
    }

    private static Period periodOfAtLeast(Duration length) {
        if (length.compareTo(DAY) <= 0) {
            return Period.DAY;
        }
        if (length.compareTo(WEEK) <= 0) {
            return Period.WEEK;
        }
        return length.compareTo(MONTH.plus(DAY)) <= 0 ? Period.MONTH : Period.TOTAL;
    }
}
