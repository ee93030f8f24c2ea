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
 * Hides a real installation's settings from the demo. Flags and environment variables override any
 * configuration file, so a {@code DROVER_DATA_DIR} left in the shell would otherwise point the demo
 * at real data.
 */
final class DemoSettingsIsolation {
    private static final Pattern DROVER_PROPERTY = Pattern.compile("(?i)drover[._].*");

    private DemoSettingsIsolation() {}

    static void removeFrom(ConfigurableEnvironment environment) {
        MutablePropertySources sources = environment.getPropertySources();
        for (PropertySource<?> source : sources) {
            if (source instanceof EnumerablePropertySource<?> listed
                    && Stream.of(listed.getPropertyNames()).anyMatch(DROVER_PROPERTY.asMatchPredicate())) {
                sources.replace(source.getName(), withoutDroverProperties(listed));
            }
        }
    }

    private static PropertySource<?> withoutDroverProperties(EnumerablePropertySource<?> source) {
        Map<String, Object> remaining = new LinkedHashMap<>();
        for (String name : source.getPropertyNames()) {
            Object value = source.getProperty(name);
            if (value != null && !DROVER_PROPERTY.matcher(name).matches()) {
                remaining.put(name, value);
            }
        }
        // Only a SystemEnvironmentPropertySource maps SERVER_PORT to server.port.
        return source instanceof SystemEnvironmentPropertySource
                ? new SystemEnvironmentPropertySource(source.getName(), remaining)
                : new MapPropertySource(source.getName(), remaining);
    }
}
