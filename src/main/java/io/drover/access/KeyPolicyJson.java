package io.drover.access;

import static io.drover.access.JsonFields.optional;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.config.KeyRules;
import io.drover.config.KeyValidator;
import io.drover.config.Role;
import io.drover.config.Settings;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Converts a {@link KeyPolicy} to and from JSON. What is read passes the same {@link KeyValidator} as a key in the file. */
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
            "expires_at",
            "capture",
            "role",
            "owner",
            "tags",
            "end_user_budget",
            "needs_membership",
            "guardrails",
            "mcp");
    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    // Earlier releases cannot read a stored key that is beyond these two bounds, or whose lists hold anything but
    // labels.
    private static final long MAX_STORED_TPM = 1_000_000_000_000L;
    private static final int MAX_STORED_LIST_SIZE = 1000;
    private static final Pattern LABEL = Pattern.compile(Settings.LABEL_PATTERN);

    private KeyPolicyJson() {}

    /**
     * This method may block.
     *
     * @throws CallFailure for the first field that is invalid
     */
    public static KeyPolicy read(JsonNode json) {
        JsonFields.rejectUnknown(json, "", FIELDS);
        return policyOf(readEntry(json), json);
    }

    /** Reads and validates the fields that a key in the file has too, including its secret. It ignores all others. */
    static Settings.KeyEntry readEntry(JsonNode json) {
        String name = optional(json, "name", JsonFields::text);
        if (name == null) {
            throw JsonFields.invalid("name", "is missing; a key needs one");
        }
        Settings.KeyEntry entry = new Settings.KeyEntry(
                name,
                optional(json, NewKey.SECRET, JsonFields::text),
                optional(json, NewKey.SECRET_SHA256, JsonFields::text),
                optional(json, "team", JsonFields::text),
                optional(json, "models", KeyPolicyJson::labels),
                optional(json, "providers", KeyPolicyJson::labels),
                optional(json, "rpm", JsonFields::integer),
                optional(json, "tpm", (path, value) -> JsonFields.wholeNumber(path, value, MAX_STORED_TPM)),
                optional(json, "max_concurrent", JsonFields::integer),
                optional(json, "budget", JsonFields::budget),
                optional(json, "allowed_ips", KeyPolicyJson::labels),
                requireNonNullElse(optional(json, "best_priority", JsonFields::integer), 1),
                optional(json, "expires_at", JsonFields::time),
                optional(json, "capture", JsonFields::flag),
                optional(
                        json,
                        "role",
                        (path, value) -> JsonFields.constant(path, value, Role.values(), KeyRules.ROLE_MESSAGE)),
                optional(json, "owner", JsonFields::text),
                requireNonNullElse(optional(json, "tags", JsonFields::texts), List.of()),
                optional(json, "end_user_budget", JsonFields::budget),
                requireNonNullElse(optional(json, "guardrails", KeyPolicyJson::labels), List.of()),
                optional(json, "mcp", KeyPolicyJson::labels));
        JsonFields.rejectFault(KeyValidator.findFault(entry));
        return entry;
    }

    /** Adds the one field that only an issued key has. */
    static KeyPolicy policyOf(Settings.KeyEntry entry, JsonNode json) {
        return KeyPolicy.of(entry, requireNonNullElse(optional(json, "needs_membership", JsonFields::flag), false));
    }

    static ObjectNode write(KeyPolicy policy) {
        return MAPPER.valueToTree(policy);
    }

    private static List<String> labels(String path, JsonNode value) {
        List<String> labels = JsonFields.texts(path, value);
        if (labels.size() > MAX_STORED_LIST_SIZE) {
            throw JsonFields.invalid(path, "must be a list of at most " + MAX_STORED_LIST_SIZE + " texts");
        }
        if (!labels.stream().allMatch(LABEL.asMatchPredicate())) {
            throw JsonFields.invalid("each of " + path, Settings.LABEL_MESSAGE);
        }
        return labels;
    }
}
