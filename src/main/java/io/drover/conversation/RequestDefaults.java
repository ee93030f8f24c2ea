package io.drover.conversation;

import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The settings that a model's requests get where the caller gave none. Each is null if there is no default. */
public record RequestDefaults(
        @Nullable ReasoningEffort reasoningEffort,
        @Positive @Nullable Integer maxOutputTokens,
        @DecimalMin("0") @DecimalMax("2") @Nullable BigDecimal temperature) {

    public static final RequestDefaults NONE = new RequestDefaults(null, null, null);
}
