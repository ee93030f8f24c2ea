package io.drover.catalog;

import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Where alerts go. The URL is a secret. */
public record Alerting(
        URI webhook, Provider.Link link, @Nullable BigDecimal dailyCostUsd) {
    public record Entry(
            @Nullable String webhookUrl, @Positive @Nullable BigDecimal dailyCostUsd) {}

    @Override
    public String toString() {
        return "Alerting[URL hidden]";
    }
}
