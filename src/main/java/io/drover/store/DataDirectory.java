package io.drover.store;

import io.drover.common.Ids;
import io.drover.config.ConfigException;
import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;

/**
 * The directory of {@code data-dir}. This class creates it and locks it, so that only one process at a time uses it.
 */
@Component
public final class DataDirectory implements AutoCloseable {
    private static final String CONFIG_KEY = "drover.data-dir";

    private final ConfigFile configFile;
    private final Path path;
    private final FileChannel lock;
    private final String replicaId;

    public DataDirectory(LiveConfig config) throws IOException {
        configFile = config.current().file();
        path = config.current().settings().dataDir().toAbsolutePath().normalize();
        try {
            Files.createDirectories(path);
            lock = FileChannel.open(path.resolve("drover.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw unusableError(e);
        }
        if (!tryLock()) {
            lock.close();
            throw configFile.error(
                    CONFIG_KEY,
                    "is " + path
                            + ", which another Drover process is using. Stop that one, or give each its own folder.");
        }
        Path idFile = path.resolve("replica-id");
        if (!Files.exists(idFile) || Files.size(idFile) == 0) {
            Files.writeString(idFile, Ids.next("replica_"));
        }
        replicaId = Files.readString(idFile).strip();
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    Path databaseFile() {
        return resolve("drover.db");
    }

    /** Returns an id that tells this directory from those of other replicas, and stays the same over restarts. */
    public String replicaId() {
        return replicaId;
    }

    ConfigException unusableError(Exception cause) {
        return configFile.error(
                CONFIG_KEY,
                "is %s, where the database cannot be opened (%s). Name a folder that Drover may write to."
                        .formatted(path, NestedExceptionUtils.getMostSpecificCause(cause)));
    }

    /** Returns the bytes that can still be written to this folder's disk. */
    public long freeBytes() {
        return path.toFile().getUsableSpace();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    /** The operating system releases the lock when its process dies, so a lock is never stale. */
    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException inThisProcess) {
            return false;
        }
    }
}
