package io.drover.access;

import io.drover.access.user.UserChange;
import io.drover.common.CallFailure;
import io.drover.config.Budget;
import io.drover.config.KeyValidator;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads a change to a user from JSON. Each validation error names its field. */
public final class UserChangeJson {

    private static final List<String> FIELDS = List.of("disabled", "budget", "subject");

    private UserChangeJson() {}

    /**
     * This method may block.
     *
     * @throws CallFailure for the first field that is invalid
     */
    public static UserChange read(JsonNode json) {
        JsonFields.rejectUnknown(json, "", FIELDS);
        if (json.has("disabled") && !json.get("disabled").isBoolean()) {
            throw JsonFields.invalid("disabled", "must be true or false");
        }
        if (json.hasNonNull("subject")) {
            throw JsonFields.invalid("subject", "can only be set to null, which unlinks the user");
        }
        return new UserChange(
                json.has("disabled") ? Boolean.valueOf(json.get("disabled").booleanValue()) : null,
                json.has("budget"),
                JsonFields.optional(json, "budget", UserChangeJson::validBudget),
                json.has("subject"));
    }

    private static Budget validBudget(String path, JsonNode value) {
        Budget budget = JsonFields.budget(path, value);
        JsonFields.rejectFault(KeyValidator.findFault(path, budget));
        return budget;
    }
}
