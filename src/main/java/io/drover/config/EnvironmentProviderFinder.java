package io.drover.config;

import io.drover.provider.ProviderType;
import io.drover.provider.spi.AddressSetting;
import io.drover.provider.spi.KeyVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives providers from the usual environment variables for API keys, for a configuration that lists none. */
final class EnvironmentProviderFinder {
    private final PlaceholderResolver placeholders;
    private final Consumer<ProviderEntry> validator;
    private final List<String> ignored = new ArrayList<>();

    /** @param validator throws a {@link ConfigException} for an entry that cannot be used */
    EnvironmentProviderFinder(PlaceholderResolver placeholders, Consumer<ProviderEntry> validator) {
        this.placeholders = placeholders;
        this.validator = validator;
    }

    /** @throws ConfigException if no variable adds a provider */
    List<ProviderEntry> find(Consumer<String> warnings) {
        List<ProviderEntry> found = Stream.of(ProviderType.values())
                .flatMap(type -> type.adapter().keyVariables().stream()
                        .flatMap(variable -> readOrIgnore(type, variable).stream())
                        .limit(1))
                .toList();
        if (found.isEmpty()) {
            throw new ConfigException("No provider is configured. Set one of " + describeVariables()
                    + ", or list drover.providers in a file given with --config=drover.yaml."
                    + " To try Drover with simulated providers, start it with --demo."
                    + ignored.stream().map(reason -> " " + reason).collect(Collectors.joining()));
        }
        ignored.forEach(warnings);
        return found;
    }

    private Optional<ProviderEntry> readOrIgnore(ProviderType type, KeyVariable variable) {
        try {
            return read(type, variable);
        } catch (ConfigException e) {
            if (variable.primary()) {
                throw e;
            }
            ignored.add(variable.name() + " adds no provider. " + e.getMessage());
            return Optional.empty();
        }
    }

    private Optional<ProviderEntry> read(ProviderType type, KeyVariable variable) {
        String keys = placeholders.resolveSecretVariable(variable.name());
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        ProviderEntry entry =
                ProviderEntry.fromEnvironment(type, variable.baseUrl(), keys, needsRegion(type) ? awsRegion() : null);
        validator.accept(entry);
        return Optional.of(entry);
    }

    private String awsRegion() {
        for (String variable : List.of("AWS_REGION", "AWS_DEFAULT_REGION")) {
            String region = placeholders.variable(variable);
            if (region != null) {
                if (!region.matches(ProviderEntry.REGION)) {
                    throw new ConfigException("The environment variable " + variable + " must look like us-east-1.");
                }
                return region;
            }
        }
        throw new ConfigException("The environment variable AWS_REGION is not set.");
    }

    private static String describeVariables() {
        return Stream.of(ProviderType.values())
                .flatMap(type -> type.adapter().keyVariables().stream()
                        .map(variable -> variable.name() + (needsRegion(type) ? " with AWS_REGION" : "")))
                .collect(Collectors.joining(", "));
    }

    private static boolean needsRegion(ProviderType type) {
        return type.adapter().addressSettings().contains(AddressSetting.REGION);
    }
}
