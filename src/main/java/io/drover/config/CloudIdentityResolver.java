package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.provider.CloudIdentity;
import io.drover.provider.credentials.google.GoogleTokenSource;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates one provider's {@code credentials}, and builds its {@link CloudIdentity}. */
final class CloudIdentityResolver {

    private static final String GOOGLE_FILE_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS";

    private final ConfigFile file;
    private final PlaceholderResolver placeholders;
    private final CredentialsEntry entry;
    private final String sectionKey;

    /** @param sectionKey the key of the provider's {@code credentials} */
    CloudIdentityResolver(
            ConfigFile file, PlaceholderResolver placeholders, CredentialsEntry entry, String sectionKey) {
        this.file = file;
        this.placeholders = placeholders;
        this.entry = entry;
        this.sectionKey = sectionKey;
    }

    CloudIdentity aws(String region) {
        allowOnly("AWS", "access-key-id", "secret-access-key", "session-token", "role-arn");
        if (entry.accessKeyId() == null && entry.secretAccessKey() == null && entry.sessionToken() == null) {
            return new CloudIdentity.Aws(region, null, entry.roleArn());
        }
        String advice = "an access key needs both access-key-id and secret-access-key.";
        CloudIdentity.AccessKey key = new CloudIdentity.AccessKey(
                require("access-key-id", entry.accessKeyId(), advice),
                require("secret-access-key", entry.secretAccessKey(), advice),
                entry.sessionToken());
        return new CloudIdentity.Aws(region, key, entry.roleArn());
    }

    /** The file of Google's default credentials is read here too, so that it is checked and watched in the same way. */
    CloudIdentity google() {
        allowOnly("Google", "file");
        String path = orVariable(entry.file(), GOOGLE_FILE_VARIABLE);
        return new CloudIdentity.Google(
                path == null ? null : readGoogleFile(path), placeholders.variable("GOOGLE_CLOUD_QUOTA_PROJECT"));
    }

    CloudIdentity entra(String defaultScope) {
        String scope = requireNonNullElse(entry.scope(), defaultScope);
        if (entry.identity() == CredentialsEntry.Identity.MANAGED) {
            allowOnly("a managed identity", "identity", "client-id", "scope");
            return new CloudIdentity.EntraManaged(entry.clientId(), scope);
        }
        if (entry.identity() == CredentialsEntry.Identity.WORKLOAD) {
            allowOnly("a workload identity", "identity", "tenant-id", "client-id", "authority-host", "scope");
            String tokenFile = placeholders.variable("AZURE_FEDERATED_TOKEN_FILE");
            if (tokenFile == null) {
                throw error(
                        "identity",
                        "is workload, but AZURE_FEDERATED_TOKEN_FILE is not set. AKS sets it in a pod with the label azure.workload.identity/use: \"true\".");
            }
            return new CloudIdentity.EntraWorkload(
                    application(
                            orVariable(entry.tenantId(), "AZURE_TENANT_ID"),
                            orVariable(entry.clientId(), "AZURE_CLIENT_ID"),
                            scope),
                    Path.of(tokenFile));
        }
        allowOnly("a client secret", "tenant-id", "client-id", "client-secret", "authority-host", "scope");
        String secret =
                require("client-secret", entry.clientSecret(), "add it, or set identity to workload or managed.");
        return new CloudIdentity.EntraSecret(application(entry.tenantId(), entry.clientId(), scope), secret);
    }

    private CloudIdentity.EntraApplication application(
            @Nullable String tenantId, @Nullable String clientId, String scope) {
        String tenant = require("tenant-id", tenantId, "add the id of the Entra tenant.");
        if (!tenant.matches("\\w[\\w.-]*")) {
            throw error("tenant-id", "must be a tenant's id or its domain name.");
        }
        String host = requireNonNullElse(
                orVariable(entry.authorityHost(), "AZURE_AUTHORITY_HOST"), "login.microsoftonline.com");
        URI authority = UrlAndProxyResolver.parse(host.contains("://") ? host : "https://" + host)
                .filter(url -> url.toString().matches("(?i)https://[^/@?#]+/?"))
                .orElseThrow(
                        () -> error(
                                "authority-host",
                                "(or AZURE_AUTHORITY_HOST in its absence) must be an https URL with no path, such as https://login.microsoftonline.us."));
        return new CloudIdentity.EntraApplication(
                "https://" + authority.getRawAuthority() + "/" + tenant,
                require("client-id", clientId, "add the id of the application or of the managed identity."),
                scope);
    }

    private String readGoogleFile(String path) {
        String origin = entry.file() == null ? "(or " + GOOGLE_FILE_VARIABLE + " in its absence) " : "";
        // An error names the path, which must therefore not be the content of the file.
        if (path.matches("(?s).*[{\\p{Cntrl}].*|[^/\\\\]{256,}.*|.{1024,}")) {
            throw error("file", origin + "must be the path of a file, and not its content.");
        }
        String json;
        try {
            json = placeholders.fileText(Path.of(path));
        } catch (ConfigException e) {
            throw error("file", origin + e.getMessage());
        }
        if (!GoogleTokenSource.isCredentialsFile(json)) {
            throw error(
                    "file",
                    origin + "uses the file " + path
                            + ", which is not a whole Google credentials file. It must be JSON as Google issues it, such as a service account's key.");
        }
        return json;
    }

    private void allowOnly(String kind, String... allowed) {
        for (String setting : entry.givenSettings()) {
            if (!List.of(allowed).contains(setting)) {
                throw error(
                        setting,
                        "is not a setting for %s, which takes %s.".formatted(kind, String.join(", ", allowed)));
            }
        }
    }

    private String require(String setting, @Nullable String value, String advice) {
        if (value == null) {
            throw error(setting, "is missing; " + advice);
        }
        return value;
    }

    private @Nullable String orVariable(@Nullable String value, String variable) {
        return value == null ? placeholders.variable(variable) : value;
    }

    private ConfigException error(String setting, String problem) {
        return file.error(sectionKey + "." + setting, problem);
    }
}
