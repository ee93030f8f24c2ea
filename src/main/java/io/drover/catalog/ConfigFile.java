package io.drover.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.StringUtils;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** The properties of one reading of the configuration file, with the line that each came from. */
public final class ConfigFile {

    /** Spring's own sections may share the file: ports, TLS bundles, logging and tracing. */
    private static final List<String> SECTIONS = List.of(Settings.PREFIX, "server", "management", "spring", "logging");

    /** A blank setting counts as absent, but for these: a key would be allowed everything, and a canary get a full share of calls. */
    private static final Pattern REFUSED_IF_BLANK =
            Pattern.compile("(?i).*(keys\\[\\d+]\\.(models|providers|allowed.?ips)|deployments\\[\\d+]\\.canary)");

    private static final Pattern REQUIRED_VARIABLE = Pattern.compile("(?<!:)\\$\\{(\\w+)}");

    private final String name;
    private final @Nullable Path path;
    private final byte[] content;
    private final String digest;
    private final Map<String, Object> properties;

    private ConfigFile(String name, @Nullable Path path, byte[] content, Map<String, Object> properties) {
        this.name = name;
        this.path = path;
        this.content = content;
        this.digest = HexFormat.of().formatHex(Digests.sha256(content));
        this.properties = properties;
    }

    /** {@code --config}, then {@code $DROVER_CONFIG}, then {@code ./drover.yaml} if it exists. */
    public static Optional<Path> locate(ConfigurableEnvironment environment) {
        // Looked up on the command line alone, or any CONFIG variable in the environment would pass for the flag.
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

    private static ConfigFile parse(String name, @Nullable Path path, byte[] yaml) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (PropertySource<?> document : documents(name, yaml)) {
            ((OriginTrackedMapPropertySource) document).getSource().forEach((key, value) -> {
                if (!value.toString().isBlank() || REFUSED_IF_BLANK.matcher(key).matches()) {
                    properties.put(key, value);
                }
            });
        }
        ConfigFile file = new ConfigFile(name, path, yaml, properties);
        for (String key : properties.keySet()) {
            if (!SECTIONS.contains(sectionOf(key))) {
                throw file.fault(key, "is outside the known sections. Indent it under a line that says \"drover:\".");
            }
        }
        return file;
    }

    private static List<PropertySource<?>> documents(String name, byte[] yaml) {
        try {
            return new YamlPropertySourceLoader().load(name, new ByteArrayResource(yaml));
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a key.
            throw new ConfigException(
                    "%s, line %d: this is not valid YAML (%s). Indent with spaces, and put a ${VARIABLE} inside [ ] or { } in quotes."
                            .formatted(
                                    name,
                                    e.getProblemMark().getLine() + 1,
                                    e.getProblem().replaceFirst("(alias|tag) .*", "$1")));
        } catch (IOException | YAMLException e) {
            throw new ConfigException(name + " cannot be read as YAML (" + e.getMessage() + "). Save it as UTF-8.");
        }
    }

    boolean isEmpty() {
        return properties.isEmpty();
    }

    Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    byte[] content() {
        return content;
    }

    /** The same for readings of the same content. */
    public String digest() {
        return digest;
    }

    /** The sections that are Spring's to read. They are read once, at start-up. */
    PropertySource<?> springProperties(Environment environment) {
        MapPropertySource spring =
                select("drover-file-spring", key -> !sectionOf(key).equals(Settings.PREFIX));
        for (String key : spring.getPropertyNames()) {
            Matcher variable = REQUIRED_VARIABLE.matcher(String.valueOf(spring.getProperty(key)));
            // A log pattern has variables of Logback's own.
            if (variable.find()
                    && !sectionOf(key).equals("logging")
                    && !environment.containsProperty(variable.group(1))) {
                throw fault(key, "uses " + variable.group() + ", which is not set. Set that environment variable.");
            }
        }
        return spring;
    }

    MapPropertySource droverProperties() {
        return select("drover-file", key -> sectionOf(key).equals(Settings.PREFIX));
    }

    /** Without the settings whose values are {@code blank}. A list keeps its blank entries, or it would have a gap. */
    MapPropertySource droverProperties(Predicate<String> blank) {
        return select(
                "drover-file",
                key -> sectionOf(key).equals(Settings.PREFIX)
                        && (key.endsWith("]")
                                || REFUSED_IF_BLANK.matcher(key).matches()
                                || !blank.test(String.valueOf(properties.get(key)))));
    }

    /** A fault at {@code key}, placed on the line of that key or else of its nearest parent. */
    public ConfigException fault(String key, String problem) {
        ConfigurationPropertyName wanted = ConfigurationPropertyName.adapt(key, '.');
        for (int size = wanted.getNumberOfElements(); size > 1; size--) {
            ConfigurationPropertyName place = wanted.chop(size);
            for (Map.Entry<String, Object> property : properties.entrySet()) {
                ConfigurationPropertyName written = ConfigurationPropertyName.adapt(property.getKey(), '.');
                if ((place.equals(written) || place.isAncestorOf(written))
                        && Origin.from(property.getValue()) instanceof TextResourceOrigin origin
                        && origin.getLocation() != null) {
                    return new ConfigException("%s, line %d: %s %s"
                            .formatted(name, origin.getLocation().getLine() + 1, key, problem));
                }
            }
        }
        return new ConfigException(name + ": " + key + " " + problem);
    }

    private MapPropertySource select(String sourceName, Predicate<String> keep) {
        Map<String, Object> selected = new LinkedHashMap<>(properties);
        selected.keySet().removeIf(keep.negate());
        return new OriginTrackedMapPropertySource(sourceName, selected, true);
    }

    private static String sectionOf(String key) {
        return key.split("[.\\[]", 2)[0].toLowerCase(Locale.ROOT);
    }
}
