package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.provider.ProviderType;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Validates the settings that say where a provider is, and builds its {@link ProviderAddress}. */
final class ProviderAddressResolver {

    private final ConfigFile file;

    ProviderAddressResolver(ConfigFile file) {
        this.file = file;
    }

    ProviderAddress resolve(ProviderEntry entry, String sectionKey) {
        Set<AddressSetting> settings = entry.type().adapter().addressSettings();
        for (AddressSetting setting : AddressSetting.values()) {
            if (valueOf(entry, setting) != null && !settings.contains(setting)) {
                throw file.error(
                        sectionKey + "." + setting.label(), "is only for type " + typesWith(setting) + "; remove it.");
            }
        }
        if (settings.contains(AddressSetting.REGION) && entry.region() == null) {
            throw file.error(sectionKey + ".region", "is missing; add one, such as us-east-1.");
        }
        if (settings.contains(AddressSetting.PROJECT)
                && entry.project() == null
                && entry.apiKeys().isEmpty()) {
            throw file.error(sectionKey + ".project", "is missing; add it, or add api-keys for express mode.");
        }
        String region = (settings.contains(AddressSetting.LOCATION)
                        ? requireNonNullElse(entry.location(), "global")
                        : requireNonNullElse(entry.region(), ""))
                .toLowerCase(Locale.ROOT);
        return new ProviderAddress(baseUrlOf(entry, region, sectionKey), entry.apiVersion(), region, entry.project());
    }

    private String baseUrlOf(ProviderEntry entry, String region, String sectionKey) {
        ProviderAdapter adapter = entry.type().adapter();
        String configuredUrl = entry.baseUrl() == null ? adapter.defaultBaseUrl(region) : entry.baseUrl();
        if (configuredUrl == null) {
            throw file.error(
                    sectionKey + ".base-url",
                    "is missing; a provider of type " + entry.type().label() + " needs one.");
        }
        URI base = UrlAndProxyResolver.parse(configuredUrl)
                .filter(url -> url.getRawQuery() == null
                        && !url.getRawAuthority().contains("@")
                        && url.getRawFragment() == null)
                .orElseThrow(() -> file.error(
                        sectionKey + ".base-url",
                        "must be an http or https URL with no query or password, such as http://localhost:11434/v1."));
        String scheme = UrlAndProxyResolver.isTls(base) ? "https" : "http";
        return adapter.normalizeBaseUrl(
                (scheme + configuredUrl.substring(configuredUrl.indexOf(':'))).replaceAll("/+$", ""));
    }

    private static @Nullable String valueOf(ProviderEntry entry, AddressSetting setting) {
        return switch (setting) {
            case API_VERSION -> entry.apiVersion();
            case REGION -> entry.region();
            case PROJECT -> entry.project();
            case LOCATION -> entry.location();
        };
    }

    private static String typesWith(AddressSetting setting) {
        return Arrays.stream(ProviderType.values())
                .filter(type -> type.adapter().addressSettings().contains(setting))
                .map(ProviderType::label)
                .collect(Collectors.joining(" or "));
    }
}
