package io.drover.access;

import io.drover.common.CallFailure;
import io.drover.common.DateOrInstant;
import io.drover.common.FailureKind;
import io.drover.config.Budget;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a key or a user as their types. A value of another type throws a {@link CallFailure} that names its field. */
final class JsonFields {
    static final List<String> BUDGET_FIELDS = List.of("usd", "period");

    private JsonFields() {}

    /** Returns null if the field is absent or null. */
    static <T> @Nullable T optional(JsonNode json, String name, BiFunction<String, JsonNode, T> reader) {
        return json.hasNonNull(name) ? reader.apply(name, json.get(name)) : null;
    }

    static void rejectUnknown(JsonNode json, String prefix, List<String> known) {
        for (String name : json.propertyNames()) {
            if (!known.contains(name)) {
                throw invalid(
                        prefix + StringUtils.truncate(name),
                        "is not a field. The fields here are " + String.join(", ", known));
            }
        }
    }

    static String text(String path, JsonNode value) {
        if (!value.isString()) {
            throw invalid(path, "must be text");
        }
        return value.asString().strip();
    }

    static List<String> texts(String path, JsonNode value) {
        if (!value.isArray() || !value.valueStream().allMatch(JsonNode::isString)) {
            throw invalid(path, "must be a list of texts");
        }
        return value.valueStream().map(each -> each.asString().strip()).toList();
    }

    static int integer(String path, JsonNode value) {
        return (int) wholeNumber(path, value, Integer.MAX_VALUE);
    }

    static long wholeNumber(String path, JsonNode value, long maxMagnitude) {
        if (!value.isNumber() || !value.canConvertToLong() || !value.canConvertToExactIntegral()) {
            throw invalid(path, "must be a whole number");
        }
        if (value.asLong() > maxMagnitude || value.asLong() < -maxMagnitude) {
            throw invalid(path, "is too large to be stored");
        }
        return value.asLong();
    }

    static boolean flag(String path, JsonNode value) {
        if (!value.isBoolean()) {
            throw invalid(path, "must be true, false or null");
        }
        return value.booleanValue();
    }

    static Instant time(String path, JsonNode value) {
        return DateOrInstant.parse(path, value.isString() ? value.asString() : "")
                .start();
    }

    static Budget budget(String path, JsonNode value) {
        if (!value.isObject()) {
            throw invalid(path, "must look like {\"usd\": 200, \"period\": \"month\"}");
        }
        rejectUnknown(value, path + ".", BUDGET_FIELDS);
        if (!value.path("usd").isNumber()) {
            throw invalid(path + ".usd", "must be a number");
        }
        BigDecimal usd = value.get("usd").decimalValue();
        Budget.Period period = constant(
                path + ".period", value.path("period"), Budget.Period.values(), "must be day, week, month or total");
        // Zero may come with an exponent that is too large to write out.
        return new Budget(usd.signum() == 0 ? BigDecimal.ZERO : usd, period);
    }

    /** Finds a constant by its name in any letter case. */
    static <E extends Enum<E>> E constant(String path, JsonNode value, E[] constants, String problem) {
        String name = value.isString() ? value.asString().strip() : "";
        return Stream.of(constants)
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> invalid(path, problem));
    }

    static void rejectFault(Optional<String> fault) {
        if (fault.isPresent()) {
            throw FailureKind.BAD_REQUEST.because(fault.get());
        }
    }

    static CallFailure invalid(String field, String problem) {
        return FailureKind.BAD_REQUEST.because(field + " " + problem + ".");
    }
}
