package io.drover.litellm;

import io.drover.config.ProviderEntry;
import io.drover.config.SecretSettingRules;
import java.util.List;
import java.util.Optional;

/** Writes the provider that one entry needs, without its name: its address, its keys or credentials, and its headers. */
final class ProviderConverter {

    private final ModelListEntry entry;
    private final ProviderTarget target;
    private final Setting liteLlmSettings;
    private final Section provider = new Section();

    private ProviderConverter(ModelListEntry entry, ProviderTarget target, Setting liteLlmSettings) {
        this.entry = entry;
        this.target = target;
        this.liteLlmSettings = liteLlmSettings;
    }

    static Section convert(ModelListEntry entry, ProviderTarget target, Setting liteLlmSettings) {
        return new ProviderConverter(entry, target, liteLlmSettings).convert();
    }

    private Section convert() {
        provider.put("type", target.type().label());
        Optional.ofNullable(target.baseUrl()).ifPresent(url -> provider.put("base-url", url));
        addHeaders();
        switch (target.type()) {
            case BEDROCK -> addAws();
            case VERTEX -> addGoogle();
            case AZURE_OPENAI -> {
                // These three values mean Azure's undated API, which is Drover's default.
                matching(entry.param("api_version"), "[\\w.-]+")
                        .filter(version -> !version.matches("v1|preview|latest"))
                        .filter(version -> target.model().prefix().name().equals("azure"))
                        .ifPresent(version -> provider.put("api-version", version));
                addEntra();
            }
            case AZURE_ANTHROPIC -> addEntra();
            default -> addKey();
        }
        return provider;
    }

    private void addHeaders() {
        for (String key : List.of("headers", "extra_headers", "default_headers")) {
            for (Setting header : entry.param(key).members()) {
                if (header.name().matches("[\\w.-]+") && header.peek().matches("[ -~]*")) {
                    secret(header)
                            .ifPresent(value -> provider.section("headers").put(header.name(), value));
                }
            }
        }
        entry.param("organization")
                .value()
                .ifPresent(id -> provider.section("headers").put("OpenAI-Organization", id));
    }

    private void addKey() {
        Optional<String> key = word(entry.param("api_key"));
        String variable = target.model().prefix().keyVariable();
        // A dummy such as "not needed" keeps LiteLLM from sending the maker's key to another server.
        boolean hasDummyKey = entry.param("api_key").isPresent()
                && target.baseUrl() != null
                && !target.type().adapter().requiresKey();
        if (key.isEmpty() && !variable.isEmpty() && !hasKeyHeader() && !hasDummyKey) {
            // The owner's own server may need no key, so there the variable may be unset.
            boolean optional = !target.type().adapter().requiresKey()
                    && !String.valueOf(target.baseUrl()).startsWith("https://");
            key = Optional.of(optional ? Variables.placeholder(variable, "") : Variables.placeholder(variable));
        }
        key.ifPresent(value -> provider.add("api-keys", value));
    }

    private void addAws() {
        Setting region = entry.param("aws_region_name");
        if (!region.isPresent()) {
            entry.param("model").note("has no aws_region_name, so Drover reads the region from AWS_REGION_NAME.");
        }
        provider.put("region", matching(region, "[a-z]+(-[a-z]+)+-\\d+").orElse("${AWS_REGION_NAME}"));
        addKey();
        if (provider.has("api-keys") || hasKeyHeader()) {
            return;
        }
        Setting id = entry.param("aws_access_key_id");
        Setting secret = entry.param("aws_secret_access_key");
        if (id.isPresent() || secret.isPresent()) {
            credential("access-key-id", matching(id, "[\\w-]+").orElse("${AWS_ACCESS_KEY_ID}"));
            credential("secret-access-key", word(secret).orElse("${AWS_SECRET_ACCESS_KEY}"));
            word(entry.param("aws_session_token")).ifPresent(token -> credential("session-token", token));
        }
        matching(entry.param("aws_role_name"), "arn:[\\w-]+:iam::\\d{12}:role/\\S+")
                .ifPresent(role -> credential("role-arn", role));
    }

    private void addGoogle() {
        Setting project = entry.param("vertex_project", "vertex_ai_project").or(liteLlmSettings.get("vertex_project"));
        Setting location =
                entry.param("vertex_location", "vertex_ai_location").or(liteLlmSettings.get("vertex_location"));
        provider.put("project", matching(project, "[\\w.:-]+").orElse("${VERTEXAI_PROJECT}"));
        provider.put("location", matching(location, "[a-z][a-z\\d-]*").orElse("${VERTEXAI_LOCATION:us-central1}"));
        Setting file = entry.param("vertex_credentials", "vertex_ai_credentials");
        if (file.isSection() || file.peek().startsWith("{")) {
            file.leaveOut("Save the JSON as a file, and give its path as the provider's credentials.file.");
        } else if (!hasKeyHeader()) {
            file.value().ifPresent(path -> credential("file", path));
            if (Variables.nameIn(file.peek()).isPresent()) {
                file.note("the variable must hold the path of a credentials file, and not the JSON itself.");
            }
        }
    }

    private void addEntra() {
        if (entry.param("api_key").isPresent() || hasKeyHeader()) {
            addKey();
        } else if (entry.param("client_secret").isPresent()) {
            credential(
                    "tenant-id",
                    matching(entry.param("tenant_id"), "\\w[\\w.-]*").orElse("${AZURE_TENANT_ID}"));
            credential("client-id", entry.param("client_id").value().orElse("${AZURE_CLIENT_ID}"));
            credential("client-secret", word(entry.param("client_secret")).orElse("${AZURE_CLIENT_SECRET}"));
            matching(entry.param("azure_scope"), "\\S+/\\.default").ifPresent(scope -> credential("scope", scope));
        } else if (entry.param("azure_ad_token").peek().startsWith("oidc/")) {
            entry.param("azure_ad_token").note("became a workload identity, which needs AZURE_FEDERATED_TOKEN_FILE.");
            credential("identity", "workload");
        } else if (entry.param("azure_ad_token").isPresent()) {
            word(entry.param("azure_ad_token"))
                    .ifPresentOrElse(
                            token -> provider.section("headers").put("Authorization", "Bearer " + token), this::addKey);
        } else if (liteLlmSettings.get("enable_azure_ad_token_refresh").peek().equals("true")) {
            liteLlmSettings
                    .get("enable_azure_ad_token_refresh")
                    .note("became a managed identity. For another kind, change the provider's credentials.");
            credential("identity", "managed");
        } else {
            addKey();
        }
    }

    private void credential(String key, String value) {
        provider.section("credentials").put(key, value);
    }

    private boolean hasKeyHeader() {
        return provider.get("headers") instanceof Section headers
                && headers.toMap().keySet().stream().anyMatch(ProviderEntry::isKeyHeader);
    }

    /** Takes a secret that Drover needs as one word. */
    private static Optional<String> word(Setting setting) {
        return matching(setting, "[!-~]+").flatMap(any -> secret(setting));
    }

    private static Optional<String> secret(Setting setting) {
        if (!Variables.isReference(setting.peek()) && SecretSettingRules.isForeignReference(setting.peek())) {
            setting.leaveOut(
                    "It refers to a secret in a form that Drover does not resolve. Write ${NAME} in its place.");
            return Optional.empty();
        }
        return setting.value();
    }

    /** Takes a variable, or a value of the form that Drover's check accepts. */
    private static Optional<String> matching(Setting setting, String form) {
        if (Variables.isReference(setting.peek()) || setting.peek().matches(form)) {
            return setting.value();
        }
        setting.leaveOut("It does not have the form that its provider needs. Set it on that provider, if it matters.");
        return Optional.empty();
    }
}
