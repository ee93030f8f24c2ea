package io.drover.api;

import io.drover.common.CallFailure;
import io.drover.common.DateOrInstant;
import io.drover.common.FailureKind;
import io.drover.gateway.call.StorableText;
import io.drover.ledger.TimeRange;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;

/**
 * Reads and validates a request's query parameters. An unknown, repeated or out-of-range parameter
 * causes a 400 that names it. An empty parameter counts as absent.
 */
public final class QueryParameters {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    private final MultiValueMap<String, String> parameters;

    public QueryParameters(ServerHttpRequest request, String... known) {
        parameters = request.getQueryParams();
        parameters.forEach((name, values) -> {
            if (!List.of(known).contains(name)) {
                throw invalidParameter(
                        StringUtils.truncate(name), "is not a parameter. This route takes " + String.join(", ", known));
            }
            if (values.size() > 1) {
                throw invalidParameter(name, "must be given once");
            }
        });
    }

    /** Reads the parameters that {@code wanted} accepts and ignores all others, such as those that an SDK adds. */
    public QueryParameters(ServerHttpRequest request, Predicate<String> wanted) {
        parameters = new LinkedMultiValueMap<>(request.getQueryParams());
        parameters.keySet().removeIf(wanted.negate());
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(parameters.getFirst(name))
                .map(StorableText::of)
                .map(String::strip)
                .filter(text -> !text.isEmpty());
    }

    /** Reads one of {@code choices} in any letter case. The first choice is the default. */
    public String oneOf(String name, List<String> choices) {
        String given = text(name).orElse(choices.get(0)).toLowerCase(Locale.ROOT);
        if (!choices.contains(given)) {
            throw invalidParameter(name, "must be one of " + String.join(", ", choices));
        }
        return given;
    }

    public Optional<Integer> number(String name, int min, int max) {
        return text(name).map(text -> {
            int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
            if (number < min || number > max) {
                throw invalidParameter(name, "must be a whole number from " + min + " to " + max);
            }
            return number;
        });
    }

    public int limit() {
        return number("limit", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT);
    }

    public boolean wantsCsv() {
        return oneOf("format", List.of("json", "csv")).equals("csv");
    }

    /** Reads {@code from} and {@code to}. A date in {@code to} includes that whole day. */
    public TimeRange timeRange() {
        Optional<DateOrInstant> to = text("to").map(text -> DateOrInstant.parse("to", text));
        TimeRange range = new TimeRange(
                text("from")
                        .map(text -> DateOrInstant.parse("from", text).start())
                        .orElse(TimeRange.ALL_TIME.from()),
                to.map(DateOrInstant::end).orElse(TimeRange.ALL_TIME.to()));
        // The day before from ends just where the range starts, so its start tells it from an empty range of instants.
        boolean startsEarlier =
                to.filter(end -> end.start().isBefore(range.from())).isPresent();
        if (startsEarlier && !range.to().isAfter(range.from())) {
            throw invalidParameter("to", "must not be before from");
        }
        return range;
    }

    private static CallFailure invalidParameter(String name, String problem) {
        return FailureKind.BAD_REQUEST.because(name + " " + problem + ".");
    }
}
