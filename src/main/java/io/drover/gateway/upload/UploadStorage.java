package io.drover.gateway.upload;

import io.drover.common.DaemonThreads;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.springframework.stereotype.Component;

/** Opens spools, and keeps their files within {@code max-upload-storage}, of which one key may use half. */
@Component
public final class UploadStorage {

    private static final int DISK_THREADS = 4;

    /** Reactor's schedulers interrupt a task that is cancelled, which would close a file that another attempt reads. */
    private static final ExecutorService DISK = DaemonThreads.fixedPool("upload-", DISK_THREADS);

    private final LiveConfig config;
    private final Map<String, Long> bytesByKey = new HashMap<>();
    private long totalBytes;

    UploadStorage(LiveConfig config, MeterRegistry meters) {
        this.config = config;
        Gauge.builder("drover.upload.bytes.on.disk", this::totalBytes)
                .description("Uploads held in temporary files")
                .register(meters);
    }

    /** Returns an empty spool, whose file is charged to the key. It must be closed. */
    public Spool open(String keyId) {
        return new Spool(new TemporaryFile(DISK), this, keyId);
    }

    /** Charges {@code bytes} more to a spool that has {@code held} bytes on disk already. */
    synchronized void charge(String keyId, long held, long bytes) {
        Settings settings = config.current().settings();
        long keyLimit = Math.max(
                settings.maxUploadStorage().toBytes() / 2,
                settings.maxFileSize().toBytes());
        if (held + bytes > keyLimit) {
            throw FailureKind.TOO_LARGE.because(
                    "The upload is larger than one key's share of max-upload-storage, which is " + keyLimit
                            + " bytes.");
        }
        if (bytesByKey.getOrDefault(keyId, 0L) + bytes > keyLimit || totalBytes + bytes > 2 * keyLimit) {
            throw FailureKind.OVERLOADED.because(
                    "Drover holds as many uploads as max-upload-storage allows, for this key or in all. Try again shortly.");
        }
        bytesByKey.merge(keyId, bytes, Long::sum);
        totalBytes += bytes;
    }

    synchronized void release(String keyId, long bytes) {
        bytesByKey.computeIfPresent(keyId, (key, held) -> held == bytes ? null : held - bytes);
        totalBytes -= bytes;
    }

    private synchronized long totalBytes() {
        return totalBytes;
    }
}
