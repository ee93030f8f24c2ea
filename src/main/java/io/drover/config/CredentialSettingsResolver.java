package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.provider.CloudIdentity;
import io.drover.provider.CredentialSettings;
import io.drover.provider.spi.IdentityService;
import io.drover.provider.spi.ProviderAddress;
import org.jspecify.annotations.Nullable;

/** Decides whether a provider uses a cloud's credentials in place of keys, and builds its {@link CredentialSettings}. */
final class CredentialSettingsResolver {

    private final ConfigFile file;
    private final PlaceholderResolver placeholders;
    private final UrlAndProxyResolver urlResolver;

    CredentialSettingsResolver(ConfigFile file, PlaceholderResolver placeholders, UrlAndProxyResolver urlResolver) {
        this.file = file;
        this.placeholders = placeholders;
        this.urlResolver = urlResolver;
    }

    /** Returns null if the provider uses keys. */
    @Nullable
    CredentialSettings resolve(ProviderEntry entry, ProviderAddress address, String sectionKey) {
        String key = sectionKey + ".credentials";
        IdentityService service = entry.type().adapter().identityService();
        boolean hasKey =
                !entry.apiKeys().isEmpty() || entry.headers().keySet().stream().anyMatch(ProviderEntry::isKeyHeader);
        if (entry.credentials() != null && service == null) {
            throw file.error(key, "is not for type " + entry.type().label() + "; use api-keys.");
        }
        if (entry.credentials() != null && hasKey) {
            throw file.error(key, "cannot be used with api-keys, or with a key in headers. Remove one of the two.");
        }
        if (service == null || hasKey || (entry.credentials() == null && !service.hasDefaultCredentials())) {
            return null;
        }
        CloudIdentityResolver identities = new CloudIdentityResolver(
                file, placeholders, requireNonNullElse(entry.credentials(), CredentialsEntry.NONE), key);
        CloudIdentity identity = switch (service) {
            case AWS -> identities.aws(address.region());
            case GOOGLE -> identities.google();
            case ENTRA_FOR_AZURE_OPENAI -> identities.entra("https://cognitiveservices.azure.com/.default");
            case ENTRA_FOR_FOUNDRY -> identities.entra("https://ai.azure.com/.default");
        };
        return new CredentialSettings(
                entry.name(), identity, entry.sslBundle(), urlResolver.ruleFor(entry.proxy(), sectionKey));
    }
}
