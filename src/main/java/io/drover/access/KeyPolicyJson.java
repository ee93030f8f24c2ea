package io.drover.access;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.DateOrInstant;
import io.drover.common.FailureKind;
import io.drover.config.Budget;
import io.drover.config.IpRanges;
import io.drover.config.Settings;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@link KeyPolicy} to and from JSON. Each refusal names its field. */
public final class KeyPolicyJson {
    static final List<String> FIELDS = List.of(
            "name",
            "team",
            "models",
            "providers",
            "rpm",
            "tpm",
            "max_concurrent",
            "budget",
            "allowed_ips",
            "best_priority",
            "expires_at");
    static final List<String> BUDGET_FIELDS = List.of("usd", "period");
    private static final int LONGEST_LIST = 1000;
    private static final BigDecimal BILLION = BigDecimal.TEN.pow(9);
    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private KeyPolicyJson() {}

    /** @throws CallFailure at the first fault */
    public static KeyPolicy read(JsonNode json) {
        onlyFields(json, "", FIELDS);
        String name = field(json, "name", KeyPolicyJson::label);
        if (name == null) {
            throw refusal("name", "is missing; a key needs one");
        }
        return new KeyPolicy(
                name,
                field(json, "team", KeyPolicyJson::label),
                field(json, "models", KeyPolicyJson::labels),
                field(json, "providers", KeyPolicyJson::labels),
                field(json, "rpm", (at, value) -> (int) count(at, value, Integer.MAX_VALUE)),
                field(json, "tpm", (at, value) -> count(at, value, 1_000_000_000_000L)),
                field(json, "max_concurrent", (at, value) -> (int) count(at, value, Integer.MAX_VALUE)),
                field(json, "budget", KeyPolicyJson::budget),
                field(json, "allowed_ips", KeyPolicyJson::networks),
                requireNonNullElse(field(json, "best_priority", (at, value) -> (int) count(at, value, 5)), 1),
                field(json, "expires_at", KeyPolicyJson::time));
    }

    static ObjectNode write(KeyPolicy policy) {
        return MAPPER.valueToTree(policy);
    }

    private static <T> @Nullable T field(JsonNode json, String name, BiFunction<String, JsonNode, T> reader) {
        return json.hasNonNull(name) ? reader.apply(name, json.get(name)) : null;
    }

    private static void onlyFields(JsonNode json, String prefix, List<String> known) {
        for (String name : json.propertyNames()) {
            if (!known.contains(name)) {
                throw refusal(
                        prefix + StringUtils.truncate(name),
                        "is not a field. The fields here are " + String.join(", ", known));
            }
        }
    }

    private static String label(String at, JsonNode value) {
        String text = value.isString() ? value.asString().strip() : "";
        if (!text.matches(Settings.LABEL_PATTERN)) {
            throw refusal(at, Settings.LABEL_MESSAGE);
        }
        return text;
    }

    private static List<String> labels(String at, JsonNode value) {
        if (!value.isArray() || value.size() > LONGEST_LIST) {
            throw refusal(at, "must be a list of at most " + LONGEST_LIST + " texts");
        }
        if (value.isEmpty()) {
            throw refusal(at, "is empty, which would allow nothing; make it null to allow all");
        }
        return value.valueStream().map(each -> label("each of " + at, each)).toList();
    }

    private static long count(String at, JsonNode value, long most) {
        if (!value.isNumber()
                || !value.canConvertToLong()
                || !value.canConvertToExactIntegral()
                || value.asLong() < 1
                || value.asLong() > most) {
            throw refusal(at, "must be a whole number from 1 to " + most);
        }
        return value.asLong();
    }

    private static Budget budget(String at, JsonNode value) {
        if (!value.isObject()) {
            throw refusal(at, "must look like {\"usd\": 200, \"period\": \"month\"}");
        }
        onlyFields(value, at + ".", BUDGET_FIELDS);
        BigDecimal usd = value.path("usd").isNumber() ? value.get("usd").decimalValue() : null;
        if (usd == null || usd.signum() < 0 || usd.compareTo(BILLION) >= 0 || usd.scale() > 40) {
            throw refusal(at + ".usd", "must be a number that is not negative, and below a billion");
        }
        Budget.Period period = Stream.of(Budget.Period.values())
                .filter(each -> each.label()
                        .equalsIgnoreCase(value.path("period").asString("").strip()))
                .findFirst()
                .orElseThrow(() -> refusal(at + ".period", "must be day, month or total"));
        // Zero may come with an exponent that is too large to write out.
        return new Budget(usd.signum() == 0 ? BigDecimal.ZERO : usd, period);
    }

    private static IpRanges networks(String at, JsonNode value) {
        try {
            return new IpRanges(labels(at, value));
        } catch (IllegalArgumentException e) {
            throw refusal(at, IpRanges.FORMAT_MESSAGE);
        }
    }

    private static Instant time(String at, JsonNode value) {
        return DateOrInstant.parse(at, value.isString() ? value.asString() : "").start();
    }

    private static CallFailure refusal(String field, String problem) {
        return FailureKind.BAD_REQUEST.because(field + " " + problem + ".");
    }
}
