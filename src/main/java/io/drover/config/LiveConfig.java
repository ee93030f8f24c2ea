package io.drover.config;

import io.drover.model.ModelCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/** Holds the current {@link ConfigSnapshot}, and replaces it when the configuration is reloaded. */
public final class LiveConfig {

    /** A component that keeps state derived from the configuration, and must update it at each reload. */
    public interface ReloadListener {

        /**
         * Does all the work that can fail, without changing anything, and returns the step that applies {@code next}.
         *
         * @throws ConfigException to refuse the reload and keep the old configuration
         */
        Runnable prepare(ConfigSnapshot next);
    }

    private static final Logger log = LoggerFactory.getLogger(LiveConfig.class);

    private static final Map<String, Function<Settings, @Nullable Object>> RESTART_ONLY_SETTINGS = Map.of(
            "data-dir",
            Settings::dataDir,
            "database-url",
            Settings::databaseUrl,
            "redis-url",
            Settings::redisUrl,
            "redis-ssl-bundle",
            Settings::redisSslBundle);

    private final ConfigSource source;
    private final ConfigurableEnvironment environment;
    private final ModelCatalog catalog = ModelCatalog.builtIn();
    private final List<ReloadListener> listeners = new ArrayList<>();
    private volatile ConfigSnapshot current;
    private volatile ConfigFileDigests lastRead;

    public LiveConfig(ConfigSource source, ConfigurableEnvironment environment) {
        this.source = source;
        this.environment = environment;
        this.current = ConfigSnapshot.of(source.read(), environment, catalog);
        this.lastRead = current.file().fileDigests();
    }

    public ConfigSnapshot current() {
        return current;
    }

    /** Returns the digests of the files as they were last read, whether that version was applied or refused. */
    ConfigFileDigests lastRead() {
        return lastRead;
    }

    /** Applies the current snapshot to the listener now, and each later snapshot when it is loaded. */
    public synchronized void addListener(ReloadListener listener) {
        listener.prepare(current).run();
        listeners.add(listener);
    }

    /**
     * Reads the file again and applies it. This method blocks.
     *
     * @throws ConfigException if the file has an error, in which case the old configuration stays
     */
    public synchronized ConfigSnapshot reload() {
        // The digests are recorded first, because a file that cannot be parsed yields none of its own.
        lastRead = lastRead.reread();
        try {
            ConfigFile file = source.read();
            try {
                return apply(file);
            } finally {
                lastRead = file.fileDigests();
            }
        } catch (ConfigException e) {
            throw e;
        } catch (RuntimeException e) {
            // The exception's message is left out, because it may quote a secret.
            throw new ConfigException("The configuration could not be applied, because of an unexpected %s at %s."
                    .formatted(
                            e.getClass().getName(),
                            Stream.of(e.getStackTrace()).limit(1).toList()));
        }
    }

    private ConfigSnapshot apply(ConfigFile file) {
        // A script that failed, or has only begun to write, leaves an empty file. Applying that would remove every key
        // and limit.
        if (file.isEmpty() && !current.file().isEmpty()) {
            throw new ConfigException("The configuration file is empty. To run without its settings, restart.");
        }
        ConfigSnapshot next = ConfigSnapshot.of(file, environment, catalog);
        RESTART_ONLY_SETTINGS.forEach((key, setting) -> {
            if (!Objects.equals(setting.apply(next.settings()), setting.apply(current.settings()))) {
                throw next.file().error("drover." + key, "cannot change while Drover runs; put it back, or restart.");
            }
        });
        listeners.stream().map(listener -> listener.prepare(next)).toList().forEach(Runnable::run);
        current = next;
        log.info(
                "Reloaded the configuration: {} providers, {} models",
                next.providers().size(),
                next.models().size());
        next.warnings().forEach(log::warn);
        return next;
    }
}
