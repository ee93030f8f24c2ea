package io.drover.demo;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Keeps the demo from a real installation's settings. Flags and variables come before any configuration file, so a
 * {@code DROVER_DATA_DIR} left in the shell would otherwise point the demo at real data.
 */
final class DemoSettingsIsolation {
    private static final Pattern NAME = Pattern.compile("(?i)drover[._].*");

    private DemoSettingsIsolation() {}

    static void removeFrom(ConfigurableEnvironment environment) {
        MutablePropertySources sources = environment.getPropertySources();
        for (PropertySource<?> source : sources) {
            if (source instanceof EnumerablePropertySource<?> listed
                    && Stream.of(listed.getPropertyNames()).anyMatch(NAME.asMatchPredicate())) {
                sources.replace(source.getName(), without(listed));
            }
        }
    }

    private static PropertySource<?> without(EnumerablePropertySource<?> source) {
        Map<String, Object> kept = new LinkedHashMap<>();
        for (String name : source.getPropertyNames()) {
            Object value = source.getProperty(name);
            if (value != null && !NAME.matcher(name).matches()) {
                kept.put(name, value);
            }
        }
        // Only a source of this class reads SERVER_PORT as server.port.
        return source instanceof SystemEnvironmentPropertySource
                ? new SystemEnvironmentPropertySource(source.getName(), kept)
                : new MapPropertySource(source.getName(), kept);
    }
}
