package io.drover.config;

import io.drover.provider.Provider;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** The validated settings of the alert webhook. The webhook's URL is a secret. */
public record AlertSettings(
        URI webhookUrl,
        Provider.ConnectionSettings connection,
        @Nullable BigDecimal dailyCostUsd) {
    /** The {@code alerts} section of the configuration. */
    public record Entry(
            @Nullable String webhookUrl, @Positive @Nullable BigDecimal dailyCostUsd) {}

    /**
     * Returns null if no webhook is configured. Like a provider, the webhook is reached through HTTPS_PROXY where that
     * applies.
     */
    static @Nullable AlertSettings of(Entry entry, ConfigFile file, UrlAndProxyResolver urlResolver) {
        String sectionKey = "drover.alerts";
        if (entry.webhookUrl() == null) {
            if (entry.dailyCostUsd() != null) {
                throw file.error(sectionKey + ".daily-cost-usd", "has no effect without webhook-url.");
            }
            return null;
        }
        URI url = UrlAndProxyResolver.parse(entry.webhookUrl())
                .orElseThrow(() -> file.error(sectionKey + ".webhook-url", "must be an http or https URL."));
        return new AlertSettings(url, urlResolver.connectionTo(url, "alerts", 1, sectionKey), entry.dailyCostUsd());
    }

    @Override
    public String toString() {
        return "AlertSettings[URL hidden]";
    }
}
