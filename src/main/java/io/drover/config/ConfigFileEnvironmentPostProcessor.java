package io.drover.config;

import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;

/**
 * Adds Spring's own sections of the configuration file, such as ports and TLS bundles, to the environment before the
 * application starts. With {@code --demo}, it activates the demo's profile instead.
 */
public final class ConfigFileEnvironmentPostProcessor implements EnvironmentPostProcessor {
    public static final String DEMO_PROFILE = "drover-simulated-providers";

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        var flags = environment.getPropertySources().get(CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME);
        if (flags != null && flags.containsProperty("demo") && !"false".equals(flags.getProperty("demo"))) {
            if (flags.containsProperty("config")) {
                throw new ConfigException("--demo brings its own configuration. Leave out either it or --config.");
            }
            environment.addActiveProfile(DEMO_PROFILE);
            return;
        }
        ConfigFile.locate(environment)
                .map(ConfigFile::read)
                .ifPresent(file -> environment
                        .getPropertySources()
                        .addAfter(
                                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                                file.springProperties(environment)));
    }
}
