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

    /** Absent if there is no webhook. It is reached as a provider is, through HTTPS_PROXY where that applies. */
    static @Nullable Alerting of(Entry entry, ConfigFile file, Addresses addresses) {
        String at = "drover.alerts";
        if (entry.webhookUrl() == null) {
            if (entry.dailyCostUsd() != null) {
                throw file.fault(at + ".daily-cost-usd", "has no effect without webhook-url.");
            }
            return null;
        }
        URI url = Addresses.parse(entry.webhookUrl())
                .orElseThrow(() -> file.fault(at + ".webhook-url", "must be an http or https URL."));
        Provider.Link link =
                new Provider.Link("alerts", Addresses.isTls(url), null, addresses.proxyFor(url, null, at), 1);
        return new Alerting(url, link, entry.dailyCostUsd());
    }

    @Override
    public String toString() {
        return "Alerting[URL hidden]";
    }
}
