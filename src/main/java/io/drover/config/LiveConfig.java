package io.drover.config;

import io.drover.model.ModelCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/** Holds the current {@link ConfigSnapshot}, and replaces it when the file or the stored teams and models change. */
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
            Settings::redisSslBundle,
            "extensions.folder",
            settings -> settings.extensions().folder(),
            "extensions.threads",
            settings -> settings.extensions().threads());

    private final ConfigSource source;
    private final ConfigurableEnvironment environment;
    private final ModelCatalog catalog = ModelCatalog.builtIn();
    private final List<ReloadListener> listeners = new ArrayList<>();
    private volatile ConfigSnapshot current;
    private volatile ConfigFileDigests lastRead;

    /** Reads the file, which says where the database is. The stored entries follow in {@link #start}. */
    public LiveConfig(ConfigSource source, ConfigurableEnvironment environment) {
        this.source = source;
        this.environment = environment;
        this.current = build(FileSettings.bind(source.read(), environment), StoredEntries.NONE);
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
     * Adds the entries that the database has at start-up.
     *
     * @throws ConfigException if the file names a model that neither it nor the database has
     */
    public synchronized void start(StoredEntries stored) {
        ConfigSnapshot next = stored.revision() == 0 ? current : build(current.fromFile(), stored);
        next.requireKnownModels();
        if (stored.revision() > 0) {
            install(next);
        }
    }

    /**
     * Returns the snapshot that these entries would give, and changes nothing. This method blocks.
     *
     * @throws ConfigException if they could not be applied
     */
    public synchronized ConfigSnapshot preview(StoredEntries stored) {
        ConfigSnapshot next = build(current.fromFile(), stored);
        prepare(next);
        return next;
    }

    /** Applies the entries, unless another thread has applied newer ones. This method blocks. */
    public synchronized void apply(StoredEntries stored) {
        if (stored.revision() > current.stored().revision()) {
            Set<String> known = Set.copyOf(current.warnings());
            install(build(current.fromFile(), stored));
            log.info("Applied revision {} of the teams and models that were made by API", stored.revision());
            current.warnings().stream()
                    .filter(warning -> !known.contains(warning))
                    .forEach(log::warn);
        }
    }

    /**
     * Reads the file again and applies it, with the stored entries that are already known. It therefore needs no
     * database. This method blocks.
     *
     * @throws ConfigException if the file has an error, in which case the old configuration stays
     */
    public synchronized Reload reload() {
        // The digests are recorded first, because a file that cannot be parsed yields none of its own.
        lastRead = lastRead.reread();
        try {
            ConfigFile file = source.read();
            try {
                return applyFile(file);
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

    private Reload applyFile(ConfigFile file) {
        // A script that failed, or has only begun to write, leaves an empty file, which would remove every key.
        if (file.isEmpty() && !current.file().isEmpty()) {
            throw new ConfigException("The configuration file is empty. To run without its settings, restart.");
        }
        ConfigSnapshot next = build(FileSettings.bind(file, environment), current.stored());
        next.requireKnownModels();
        requireStartable(next);
        RESTART_ONLY_SETTINGS.forEach((key, setting) -> {
            if (!Objects.equals(setting.apply(next.settings()), setting.apply(current.settings()))) {
                throw next.file().error("drover." + key, "cannot change while Drover runs; put it back, or restart.");
            }
        });
        Reload reload = Reload.between(current, next);
        install(next);
        log.info(
                "Reloaded the configuration: {} providers, {} models, {} changed settings",
                next.providers().size(),
                next.models().size(),
                reload.changes().size() + reload.moreChanges());
        reload.changes().forEach(change -> log.info("The setting {}", change.describe()));
        next.warnings().forEach(log::warn);
        return reload;
    }

    /** At start-up the file is read before the database is open, so it must not need a stored model. */
    private void requireStartable(ConfigSnapshot next) {
        try {
            if (next.stored().of(EntryKind.MODEL).findAny().isPresent()) {
                build(next.fromFile(), StoredEntries.NONE);
            }
        } catch (ConfigException e) {
            throw new ConfigException(e.getMessage()
                    + " The file may name a model that was made by API only in a list of allowed models.");
        }
    }

    private ConfigSnapshot build(FileSettings fromFile, StoredEntries stored) {
        return new ConfigSnapshotBuilder(fromFile, stored, environment, catalog).build();
    }

    private List<Runnable> prepare(ConfigSnapshot next) {
        return listeners.stream().map(listener -> listener.prepare(next)).toList();
    }

    private void install(ConfigSnapshot next) {
        prepare(next).forEach(Runnable::run);
        current = next;
    }
}
