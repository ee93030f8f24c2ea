package io.drover.config;

import io.drover.common.Digests;
import io.drover.model.PricesFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@code prices-file} for one reading of the configuration, and notes which version of it that was. */
final class PricesFileReader {
    private static final int MAX_FILE_MB = 16;
    private static final int MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024;

    private final Map<Path, String> stamps = new HashMap<>();
    private String digest = "";
    private @Nullable PricesFile prices;

    /**
     * Reads the file once, so that a change by API keeps the prices that were loaded.
     *
     * @throws ConfigException with a message that is worded to follow the setting's key
     */
    PricesFile read(Path path) {
        if (prices == null) {
            prices = readFirstTime(path);
        }
        return prices;
    }

    private PricesFile readFirstTime(Path path) {
        // The stamp is taken first, so that a change during the read causes another reload.
        stamps.put(path, currentStamp(path));
        // Reading a pipe or a device could block for ever.
        if (!Files.isRegularFile(path)) {
            throw error(
                    path,
                    Files.exists(path) ? "is not a regular file" : "does not exist. Create it, or correct the path");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length > MAX_FILE_BYTES) {
                throw error(path, "is larger than " + MAX_FILE_MB + "MB. Keep only the models that you use");
            }
            digest = Digests.sha256Hex(content);
            return parse(path, content);
        } catch (IOException e) {
            throw error(path, "cannot be read. Let Drover's user read it");
        }
    }

    /** Returns the digest of the file's content, which is empty if no file was read. */
    String digest() {
        return digest;
    }

    /** Returns the stamp that the file had when it was read, if one was. */
    Map<Path, String> stamps() {
        return Map.copyOf(stamps);
    }

    /** Returns a text that changes whenever the file does. The file is too large to hash at every poll. */
    static String currentStamp(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.fileKey() + " " + file.size() + " " + file.lastModifiedTime() + " " + Files.isReadable(path);
        } catch (IOException e) {
            return "";
        }
    }

    private static PricesFile parse(Path path, byte[] content) {
        try {
            return PricesFile.parse(content);
        } catch (IllegalArgumentException e) {
            throw error(path, String.valueOf(e.getMessage()));
        }
    }

    private static ConfigException error(Path path, String problem) {
        return new ConfigException("names " + path + ", which " + problem + ".");
    }
}
