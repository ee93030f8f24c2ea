package io.drover.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.StringUtils;

/**
 * Resolves {@code ${NAME}}, {@code ${NAME:default}}, {@code ${env:NAME}} and {@code ${file:/path}}. Spring's resolver
 * is not used, because it leaves an unset variable as text, and takes the path in {@code ${file:/path}} for a default.
 *
 * <p>An error is a {@link ConfigException} whose message is worded to follow the name of the setting.
 */
final class PlaceholderResolver {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]+)}");
    private static final Pattern FILE_OR_ENV = Pattern.compile("\\$\\{((?:file|env):[^}]*)}");
    private static final Pattern BARE_VARIABLE = Pattern.compile("\\$[A-Z][A-Z0-9_]*");
    private static final int MAX_NESTING_DEPTH = 8;

    private final ConfigurableEnvironment environment;
    private final ReferencedFiles files;

    PlaceholderResolver(ConfigurableEnvironment environment, ReferencedFiles files) {
        this.environment = environment;
        this.files = files;
    }

    /** Returns the value of the setting {@code key}, which was written as {@code text}. */
    String resolve(String key, String text) {
        if (BARE_VARIABLE.matcher(text).matches()) {
            throw new ConfigException("looks like a variable without its braces. Write it as ${NAME}.");
        }
        if (!SecretSettingRules.holdsSecret(key)) {
            return resolveWithin(text).strip();
        }
        if (PLACEHOLDER.matcher(text).replaceAll("").contains("${")) {
            throw new ConfigException(
                    "has a ${ that is not closed, or that holds no name. " + SecretSettingRules.ADVICE);
        }
        return resolveSecret(text);
    }

    /**
     * Returns the secret in an environment variable, or an empty string if the variable is not set. An error from this
     * method has a complete message.
     */
    String resolveSecretVariable(String variable) {
        try {
            return resolveSecret(Objects.toString(rawVariable(variable), ""));
        } catch (ConfigException e) {
            throw new ConfigException("The environment variable " + variable + " " + e.getMessage());
        }
    }

    /** Returns the text of a file, as {@code ${file:...}} does. */
    String fileText(Path path) {
        return files.textOf(path);
    }

    /** Returns the value of an environment variable, or null if it is not set or is blank. */
    @Nullable
    String variable(String name) {
        String value = rawVariable(name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    /** Resolves the placeholders in a text that is no secret, and leaves all else in it as it is. */
    String resolveWithin(String text) {
        return replace(PLACEHOLDER, text, false, 0);
    }

    /** Resolves only the two forms that Spring does not know, for the sections that Spring reads. */
    String resolveFileAndEnv(String text) {
        return replace(FILE_OR_ENV, text, false, 0);
    }

    private String resolveSecret(String text) {
        String value = replace(PLACEHOLDER, text, true, 0).strip();
        SecretSettingRules.requireResolved(value);
        return value;
    }

    private String replace(Pattern placeholder, String text, boolean secret, int depth) {
        if (depth > MAX_NESTING_DEPTH) {
            throw new ConfigException("uses variables that refer to each other in a circle.");
        }
        return placeholder
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(valueOf(match.group(1), secret, depth)));
    }

    private String valueOf(String expression, boolean secret, int depth) {
        if (expression.contains("${")) {
            throw new ConfigException("has one variable inside another. A default or a path must be plain text.");
        }
        String[] parts = expression.split(":", 2);
        String name = parts[0].strip();
        String rest = parts.length == 1 ? null : parts[1];
        if (rest != null && name.equals("file")) {
            return files.textOf(pathOf(rest.strip()));
        }
        if (rest != null && name.equals("env")) {
            return valueOf(rest, secret, depth);
        }
        if (name.isEmpty()) {
            throw new ConfigException("has a ${ } that names no variable. " + SecretSettingRules.ADVICE);
        }
        String value = rawVariable(name);
        boolean set = StringUtils.hasText(value);
        if (secret && rest != null && (name.matches("[a-z].*") || (!set && name.matches("(?i)file|env|vault")))) {
            throw new ConfigException(
                    "uses ${%s:...}, which Drover does not resolve. %s A variable with a default needs a name in capitals."
                            .formatted(name, SecretSettingRules.ADVICE));
        }
        if (value != null && set) {
            return replace(PLACEHOLDER, value, secret, depth + 1);
        }
        // In a shell and in Compose, ${NAME:?message} says that the variable is required.
        if (rest == null || rest.startsWith("?")) {
            throw new ConfigException("uses ${%s}, which is not set. Set that environment variable.".formatted(name));
        }
        return rest.replaceFirst("^-", "");
    }

    /**
     * Reads a variable directly, because {@code Environment.getProperty} would apply Spring's resolver to its value.
     */
    private @Nullable String rawVariable(String name) {
        return environment.getPropertySources().stream()
                .map(source -> source.getProperty(name))
                .filter(Objects::nonNull)
                .map(Object::toString)
                .findFirst()
                .orElse(null);
    }

    private static Path pathOf(String text) {
        try {
            if (!text.isEmpty()) {
                return Path.of(text);
            }
        } catch (InvalidPathException e) {
            throw new ConfigException("uses ${file:...} with a path that this system does not allow.");
        }
        throw new ConfigException("uses ${file:} with no path. Write it like ${file:/run/secrets/key}.");
    }
}
