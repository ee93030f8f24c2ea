package io.drover.config;

import io.drover.provider.CredentialSettings;
import io.drover.provider.Provider;
import io.drover.provider.ProviderKey;
import io.drover.provider.ProviderType;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.ProviderAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Validates the configured providers and builds a {@link Provider} for each. If none is configured, it derives them
 * from the usual environment variables for API keys.
 */
final class ProviderResolver {

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w.!#$%&'*+^`|~-]+");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");

    private final ConfigFile file;
    private final PlaceholderResolver placeholders;
    private final UrlAndProxyResolver urlResolver;
    private final ProviderAddressResolver addressResolver;
    private final CredentialSettingsResolver credentialsResolver;

    ProviderResolver(ConfigFile file, PlaceholderResolver placeholders, UrlAndProxyResolver urlResolver) {
        this.file = file;
        this.placeholders = placeholders;
        this.urlResolver = urlResolver;
        this.addressResolver = new ProviderAddressResolver(file);
        this.credentialsResolver = new CredentialSettingsResolver(file, placeholders, urlResolver);
    }

    List<ProviderEntry> entries(Settings settings) {
        if (!settings.providers().isEmpty()) {
            return settings.providers();
        }
        List<ProviderEntry> found = new ArrayList<>();
        List<String> variables = new ArrayList<>();
        for (ProviderType type : ProviderType.values()) {
            String variable = type.adapter().keyVariable();
            if (variable == null) {
                continue;
            }
            boolean needsRegion = type.adapter().addressSettings().contains(AddressSetting.REGION);
            variables.add(needsRegion ? variable + " with AWS_REGION" : variable);
            String keys = placeholders.resolveSecretVariable(variable);
            String region = needsRegion && !keys.isEmpty() ? awsRegion() : null;
            if (!keys.isEmpty() && (region != null || !needsRegion)) {
                found.add(ProviderEntry.fromEnvironment(type, keys, region));
            }
        }
        if (found.isEmpty()) {
            throw new ConfigException("No provider is configured. Set one of " + String.join(", ", variables)
                    + ", or list drover.providers in a file given with --config=drover.yaml."
                    + " To try Drover with simulated providers, start it with --demo.");
        }
        return found;
    }

    Provider resolve(ProviderEntry entry, String sectionKey) {
        ProviderAddress address = addressResolver.resolve(entry, sectionKey);
        URI base = URI.create(address.baseUrl());
        boolean tls = UrlAndProxyResolver.isTls(base);
        CredentialSettings credentials = credentialsResolver.resolve(entry, address, sectionKey);
        if (entry.sslBundle() != null && !tls && credentials == null) {
            throw file.error(sectionKey + ".ssl-bundle", "has no effect unless base-url starts with https.");
        }
        if (!entry.allowedBetas().isEmpty()
                && entry.type() != ProviderType.BEDROCK
                && entry.type() != ProviderType.VERTEX) {
            throw file.error(
                    sectionKey + ".allowed-betas",
                    "is only for type bedrock or vertex; other types are sent every beta.");
        }
        entry.headers().forEach((name, value) -> {
            if (!HEADER_NAME.matcher(name).matches()
                    || !PRINTABLE.matcher(value).matches()) {
                throw file.error(
                        sectionKey + ".headers." + name,
                        "must be a header's name with one line of ASCII as its value.");
            }
        });
        Provider.ConnectionSettings connection = new Provider.ConnectionSettings(
                entry.name(),
                tls,
                entry.sslBundle(),
                urlResolver.proxyFor(base, entry.proxy(), sectionKey),
                entry.maxConnections());
        List<ProviderKey> keys = credentials == null ? parseKeys(entry, sectionKey) : List.of(credentials.key());
        return new Provider(
                entry.name(),
                entry.type(),
                address,
                keys,
                credentials,
                entry.headers(),
                entry.allowedBetas(),
                connection);
    }

    private @Nullable String awsRegion() {
        for (String variable : List.of("AWS_REGION", "AWS_DEFAULT_REGION")) {
            String region = placeholders.variable(variable);
            if (region != null) {
                if (!region.matches(ProviderEntry.REGION)) {
                    throw new ConfigException("The environment variable " + variable + " must look like us-east-1.");
                }
                return region;
            }
        }
        return null;
    }

    private List<ProviderKey> parseKeys(ProviderEntry entry, String sectionKey) {
        List<String> secrets = entry.apiKeys().stream()
                .flatMap(joined -> Arrays.stream(StringUtils.tokenizeToStringArray(joined, ",")))
                .map(secret -> secret.replaceAll("^[\"']|[\"']$", ""))
                .distinct()
                .toList();
        if (secrets.stream().anyMatch(secret -> !secret.matches("[!-~]+"))) {
            throw file.error(
                    sectionKey + ".api-keys",
                    "holds a key with a space or a character outside ASCII. Separate keys with commas.");
        }
        if (secrets.isEmpty()
                && entry.type().adapter().requiresKey()
                && entry.headers().isEmpty()) {
            throw file.error(sectionKey + ".api-keys", "is missing; add the provider's key, such as [\"${MY_KEY}\"].");
        }
        return (secrets.isEmpty() ? List.of("") : secrets)
                .stream().map(ProviderKey::of).toList();
    }
}
