package io.drover.config;

import io.drover.provider.Provider;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Where alerts go. The URL is a secret. */
public record AlertSettings(
        URI webhook,
        Provider.ConnectionSettings link,
        @Nullable BigDecimal dailyCostUsd) {
    public record Entry(
            @Nullable String webhookUrl, @Positive @Nullable BigDecimal dailyCostUsd) {}

    /** Absent if there is no webhook. It is reached as a provider is, through HTTPS_PROXY where that applies. */
    static @Nullable AlertSettings of(Entry entry, ConfigFile file, UrlResolver addresses) {
        String at = "drover.alerts";
        if (entry.webhookUrl() == null) {
            if (entry.dailyCostUsd() != null) {
                throw file.fault(at + ".daily-cost-usd", "has no effect without webhook-url.");
            }
            return null;
        }
        URI url = UrlResolver.parse(entry.webhookUrl())
                .orElseThrow(() -> file.fault(at + ".webhook-url", "must be an http or https URL."));
        Provider.ConnectionSettings link = new Provider.ConnectionSettings(
                "alerts", UrlResolver.isTls(url), null, addresses.proxyFor(url, null, at), 1);
        return new AlertSettings(url, link, entry.dailyCostUsd());
    }

    @Override
    public String toString() {
        return "Alerting[URL hidden]";
    }
}
