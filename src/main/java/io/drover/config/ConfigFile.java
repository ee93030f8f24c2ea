package io.drover.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Digests;
import io.drover.model.PricesFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.util.StringUtils;

/**
 * The properties that were read from the configuration file at one time, with their line numbers for error messages.
 */
public final class ConfigFile {

    /** Spring's own sections may share the file: ports, TLS bundles, logging and tracing. */
    public static final List<String> SECTIONS = List.of(Settings.PREFIX, "server", "management", "spring", "logging");

    private static final Pattern REQUIRED_VARIABLE = Pattern.compile("(?<!:)\\$\\{(\\w+)}");

    private final String name;
    private final @Nullable Path path;
    private final String digest;
    private final List<YamlPropertyFlattener.Property> properties;
    private final ReferencedFiles referencedFiles = new ReferencedFiles();
    private final PricesFileReader pricesReader = new PricesFileReader();

    private ConfigFile(
            String name, @Nullable Path path, byte[] content, List<YamlPropertyFlattener.Property> properties) {
        this.name = name;
        this.path = path;
        this.digest = Digests.sha256Hex(content);
        this.properties = properties;
    }

    /**
     * Finds the file from {@code --config}, then from {@code $DROVER_CONFIG}, and then at {@code ./drover.yaml} if that
     * exists.
     */
    public static Optional<Path> locate(ConfigurableEnvironment environment) {
        // Only the command line is searched, so that an environment variable named CONFIG is not mistaken for the flag.
        PropertySource<?> flags =
                environment.getPropertySources().get(CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME);
        Object flag = flags == null ? null : flags.getProperty("config");
        if ("".equals(flag)) {
            throw new ConfigException("--config needs a file, joined to it by an equals sign: --config=drover.yaml");
        }
        String given = flag == null ? environment.getProperty("drover.config") : flag.toString();
        return StringUtils.hasText(given)
                ? Optional.of(Path.of(given))
                : Optional.of(Path.of("drover.yaml")).filter(Files::exists);
    }

    public static ConfigFile none() {
        return of("The configuration", "");
    }

    public static ConfigFile read(Path path) {
        try {
            return parse(path.toString(), path, Files.readAllBytes(path));
        } catch (NoSuchFileException e) {
            throw new ConfigException(path + " does not exist. Create it, or point --config at another file.");
        } catch (IOException e) {
            throw new ConfigException(path + " cannot be read: " + e);
        }
    }

    public static ConfigFile of(String name, String yaml) {
        return parse(name, null, yaml.getBytes(UTF_8));
    }

    /** Wraps the properties of an entry that came by API, so that they pass the same checks as a file's. */
    static ConfigFile of(List<YamlPropertyFlattener.Property> properties) {
        return new ConfigFile("The request", null, new byte[0], properties);
    }

    private static ConfigFile parse(String name, @Nullable Path path, byte[] yaml) {
        return new ConfigFile(name, path, yaml, YamlPropertyFlattener.read(name, yaml));
    }

    public String name() {
        return name;
    }

    List<YamlPropertyFlattener.Property> properties() {
        return properties;
    }

    boolean isEmpty() {
        return properties.stream().allMatch(property -> property.text().isBlank());
    }

    /** Returns a digest of the content of this file and of the files that it references. */
    public String digest() {
        return digest + referencedFiles.combinedDigest() + pricesReader.digest();
    }

    String pricesDigest() {
        return pricesReader.digest();
    }

    /** Returns the digests of this file and of the files that its placeholders have read so far. */
    ConfigFileDigests fileDigests() {
        return new ConfigFileDigests(
                Optional.ofNullable(path), digest, referencedFiles.digests(), pricesReader.stamps());
    }

    /** Reads the {@code prices-file}, if one is set. From then on a change of it counts as a change of this file. */
    PricesFile readPrices(@Nullable Path pricesFile) {
        try {
            return pricesFile == null ? PricesFile.NONE : pricesReader.read(pricesFile);
        } catch (ConfigException e) {
            throw error("drover.prices-file", String.valueOf(e.getMessage()));
        }
    }

    PlaceholderResolver placeholders(ConfigurableEnvironment environment) {
        return new PlaceholderResolver(environment, referencedFiles);
    }

    /** Returns the sections that belong to Spring, which reads them only at start-up. */
    PropertySource<?> springProperties(ConfigurableEnvironment environment) {
        FaultCollector faults = new FaultCollector();
        PropertySource<?> spring = springProperties(environment, faults);
        faults.throwIfAny();
        return spring;
    }

    PropertySource<?> springProperties(ConfigurableEnvironment environment, FaultCollector faults) {
        Map<String, Object> spring = new LinkedHashMap<>();
        for (YamlPropertyFlattener.Property property : properties) {
            String section = sectionOf(property.key());
            if (section.equals(Settings.PREFIX)
                    || !SECTIONS.contains(section)
                    || property.text().isBlank()) {
                continue;
            }
            Matcher variable = REQUIRED_VARIABLE.matcher(property.text());
            // A log pattern has variables of Logback's own.
            if (variable.find() && !section.equals("logging") && !environment.containsProperty(variable.group(1))) {
                faults.reject(error(
                        property, "uses " + variable.group() + ", which is not set. Set that environment variable."));
                continue;
            }
            try {
                spring.put(property.key(), placeholders(environment).resolveFileAndEnv(property.text()));
            } catch (ConfigException e) {
                faults.reject(error(property, String.valueOf(e.getMessage())));
            }
        }
        return new MapPropertySource("the configuration file " + name, spring);
    }

    /**
     * Creates an error that points to the line of {@code key}, or to that of its nearest parent if the key is absent.
     */
    public ConfigException error(String key, String problem) {
        ConfigurationPropertyName wanted = ConfigurationPropertyName.adapt(key, '.');
        for (int size = wanted.getNumberOfElements(); size > 1; size--) {
            ConfigurationPropertyName ancestor = wanted.chop(size);
            for (YamlPropertyFlattener.Property property : properties) {
                ConfigurationPropertyName propertyName = ConfigurationPropertyName.adapt(property.key(), '.');
                if (ancestor.equals(propertyName) || ancestor.isAncestorOf(propertyName)) {
                    return error(property.line(), key, problem);
                }
            }
        }
        return new ConfigException(name + ": " + key + " " + problem, key, problem);
    }

    /** Adds the file's name and line to a fault that has only a setting's key. */
    ConfigException error(ConfigException fault) {
        return error(fault.setting(), fault.problem());
    }

    ConfigException error(YamlPropertyFlattener.Property property, String problem) {
        return error(property.line(), property.key(), problem);
    }

    ConfigException error(int line, String key, String problem) {
        return new ConfigException(
                "%s, line %d: %s %s".formatted(name, line, key, problem), key, problem, line, List.of());
    }

    static String sectionOf(String key) {
        return key.split("[.\\[]", 2)[0].toLowerCase(Locale.ROOT);
    }
}
