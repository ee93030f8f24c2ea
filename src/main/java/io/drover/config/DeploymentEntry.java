package io.drover.config;

import io.drover.common.ProviderApi;
import io.drover.model.CanarySettings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.node.ObjectNode;

/** One entry of a model's {@code deployments}, as it is written. */
public record DeploymentEntry(
        @NotNull(message = Settings.REQUIRED_MESSAGE) String provider,
        @Nullable String model,
        @Nullable String baseModel,
        @Nullable ProviderApi api,
        @Nullable ObjectNode extraBody,
        @DefaultValue("1") @PositiveOrZero int weight,
        @Positive @Nullable Integer rpm,
        @Positive @Nullable Long tpm,
        @Positive @Nullable Integer maxConcurrent,
        @Valid @Nullable CanarySettings canary,
        @Valid @Nullable PriceEntry price) {

    /** Returns whether {@code extra-body} may not have this member, because Drover sets it and reads the reply accordingly. */
    public static boolean isReservedMember(String name) {
        return name.matches("(?i)model|stream|stream_options|background");
    }
}
