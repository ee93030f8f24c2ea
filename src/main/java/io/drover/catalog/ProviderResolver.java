package io.drover.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriComponentsBuilder;

/** Turns the providers as written, or else the environment's keys, into {@link Provider}s. */
final class ProviderResolver {

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w.!#$%&'*+^`|~-]+");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");

    /** Paths that Drover adds by itself, and that people also paste as part of a base URL. */
    private static final Map<ProviderType, String> OWN_SUFFIXES = Map.of(
            ProviderType.ANTHROPIC,
            "/v1$",
            ProviderType.GEMINI,
            "/v1(beta)?$",
            ProviderType.AZURE_OPENAI,
            "/openai(/v1)?$");

    private final ConfigFile file;
    private final Environment environment;

    ProviderResolver(ConfigFile file, Environment environment) {
        this.file = file;
        this.environment = environment;
    }

    List<Settings.ProviderEntry> entries(Settings settings) {
        if (!settings.providers().isEmpty()) {
            return settings.providers();
        }
        List<Settings.ProviderEntry> found = new ArrayList<>();
        for (ProviderType type : ProviderType.values()) {
            String keys = type.keyVariable() == null ? null : environment.getProperty(type.keyVariable());
            if (StringUtils.hasText(keys)) {
                found.add(Settings.ProviderEntry.fromEnvironment(type, keys));
            }
        }
        if (found.isEmpty()) {
            throw new ConfigException(
                    "No provider is configured. Set OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or"
                            + " DEEPSEEK_API_KEY, or list drover.providers in a file given with --config=drover.yaml."
                            + " To try Drover with simulated providers, start it with --demo.");
        }
        return found;
    }

    Provider resolve(Settings.ProviderEntry entry, String at) {
        ProviderType type = entry.type();
        String written = entry.baseUrl() == null ? type.defaultBaseUrl() : entry.baseUrl();
        if (written == null) {
            throw file.fault(at + ".base-url", "is missing; a provider of type " + type.label() + " needs one.");
        }
        URI base = url(written, "https?")
                .filter(url -> url.getRawQuery() == null
                        && !url.getRawAuthority().contains("@")
                        && url.getRawFragment() == null)
                .orElseThrow(() -> file.fault(
                        at + ".base-url",
                        "must be an http or https URL with no query or password, such as http://localhost:11434/v1."));
        boolean tls = base.getScheme().equalsIgnoreCase("https");
        if (entry.sslBundle() != null && !tls) {
            throw file.fault(at + ".ssl-bundle", "has no effect unless base-url starts with https.");
        }
        if (entry.apiVersion() != null && type != ProviderType.AZURE_OPENAI) {
            throw file.fault(at + ".api-version", "is only for type azure-openai; remove it.");
        }
        entry.headers().forEach((name, value) -> {
            if (!HEADER_NAME.matcher(name).matches()
                    || !PRINTABLE.matcher(value).matches()) {
                throw file.fault(
                        at + ".headers." + name, "must be a header's name with one line of ASCII as its value.");
            }
        });
        String baseUrl = ((tls ? "https" : "http") + written.substring(written.indexOf(':')))
                .replaceAll("/+$", "")
                .replaceAll(OWN_SUFFIXES.getOrDefault(type, "$"), "");
        Provider.Link link = new Provider.Link(
                entry.name(), tls, entry.sslBundle(), proxy(entry.proxy(), base, tls, at), entry.maxConnections());
        return new Provider(entry.name(), type, baseUrl, keys(entry, at), entry.headers(), entry.apiVersion(), link);
    }

    /** The webhook is reached as a provider is, through HTTPS_PROXY where that applies. */
    @Nullable
    Alerting alerting(Alerting.Entry entry) {
        String at = "drover.alerts";
        if (entry.webhookUrl() == null) {
            if (entry.dailyCostUsd() != null) {
                throw file.fault(at + ".daily-cost-usd", "has no effect without webhook-url.");
            }
            return null;
        }
        URI url = url(entry.webhookUrl(), "https?")
                .orElseThrow(() -> file.fault(at + ".webhook-url", "must be an http or https URL."));
        boolean tls = url.getScheme().equalsIgnoreCase("https");
        return new Alerting(
                url, new Provider.Link("alerts", tls, null, proxy(null, url, tls, at), 1), entry.dailyCostUsd());
    }

    private List<ProviderKey> keys(Settings.ProviderEntry entry, String at) {
        List<String> secrets = entry.apiKeys().stream()
                .flatMap(joined -> Arrays.stream(StringUtils.tokenizeToStringArray(joined, ",")))
                .map(secret -> secret.replaceAll("^[\"']|[\"']$", ""))
                .distinct()
                .toList();
        if (secrets.stream().anyMatch(secret -> !secret.matches("[!-~]+"))) {
            throw file.fault(
                    at + ".api-keys",
                    "holds a key with a space or a character outside ASCII. Separate keys with commas.");
        }
        if (secrets.isEmpty()
                && entry.type() != ProviderType.OPENAI_COMPATIBLE
                && entry.headers().isEmpty()) {
            throw file.fault(at + ".api-keys", "is missing; add the provider's key, such as [\"${MY_KEY}\"].");
        }
        return (secrets.isEmpty() ? List.of("") : secrets)
                .stream().map(ProviderKey::of).toList();
    }

    private @Nullable URI proxy(@Nullable String configured, URI base, boolean tls, String at) {
        String written = configured;
        if (written == null && tls && !bypassesProxy(requireNonNull(hostOf(base)))) {
            written = variable("HTTPS_PROXY");
        }
        if (!StringUtils.hasText(written)) {
            return null;
        }
        return url(written.contains("://") ? written : "http://" + written, "http")
                .orElseThrow(() ->
                        file.fault(at + ".proxy", "(or HTTPS_PROXY in its absence) must look like http://proxy:3128."));
    }

    private boolean bypassesProxy(String host) {
        String dotted = "." + host.toLowerCase(Locale.ROOT);
        return Arrays.stream(
                        StringUtils.tokenizeToStringArray(variable("NO_PROXY").toLowerCase(Locale.ROOT), ", "))
                .anyMatch(rule -> rule.equals("*") || dotted.endsWith("." + rule.replaceAll("^\\*?\\.|:\\d+$", "")));
    }

    private String variable(String name) {
        return environment
                .getProperty(name.toLowerCase(Locale.ROOT), environment.getProperty(name, ""))
                .strip();
    }

    /** {@link URI#getHost} has none for a name with an underscore, which Compose allows. */
    private static @Nullable String hostOf(URI url) {
        String place = requireNonNullElse(url.getRawAuthority(), "").replaceFirst(".*@", "");
        return UriComponentsBuilder.fromUriString("//" + place).build().getHost();
    }

    private static Optional<URI> url(String text, String schemes) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getScheme() != null && url.getScheme().matches("(?i)" + schemes))
                    .filter(url -> hostOf(url) != null);
        } catch (URISyntaxException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
