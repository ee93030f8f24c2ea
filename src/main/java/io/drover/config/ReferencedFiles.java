package io.drover.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * The files that one reading of the configuration names with {@code ${file:...}}. Each is read once, so that all
 * settings see the same version of it, and so that a later change can be noticed.
 */
final class ReferencedFiles {
    private static final int MAX_FILE_KB = 64;

    private final Map<Path, Optional<byte[]>> contents = new HashMap<>();
    private String digest = "";

    /** @throws ConfigException if the file has no usable text; the message never quotes the file */
    String textOf(Path path) {
        byte[] content = contents.computeIfAbsent(path, this::readFirstTime)
                .orElseThrow(() -> error(
                        path,
                        Files.exists(path)
                                ? "cannot be read. It must be a regular file that Drover's user may read"
                                : "does not exist. Create it, or correct the path"));
        if (content.length > MAX_FILE_KB * 1024) {
            throw error(path, "is larger than " + MAX_FILE_KB + "KB. It must hold this one value alone");
        }
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
            String value = text.replaceFirst("^\uFEFF", "").strip();
            if (value.isEmpty()) {
                throw error(path, "is empty. Put the value in it");
            }
            return value;
        } catch (CharacterCodingException e) {
            throw error(path, "is not UTF-8 text. Save it as UTF-8");
        }
    }

    /** Returns one digest of all that has been read, which is empty if no file was named. */
    String digest() {
        return digest;
    }

    /** Returns the version of each file as it was read, including the files that could not be. */
    Map<Path, String> versions() {
        Map<Path, String> versions = new HashMap<>();
        contents.forEach((path, content) -> versions.put(path, versionOf(content)));
        return versions;
    }

    /** Returns the version that a file has now, to compare with {@link #versions}. */
    static String currentVersion(Path path) {
        return versionOf(read(path));
    }

    private Optional<byte[]> readFirstTime(Path path) {
        Optional<byte[]> content = read(path);
        digest = Digests.sha256Hex(digest + versionOf(content));
        return content;
    }

    private static String versionOf(Optional<byte[]> content) {
        return content.map(Digests::sha256).map(HexFormat.of()::formatHex).orElse("");
    }

    private static Optional<byte[]> read(Path path) {
        // Reading a pipe or a device could block for ever.
        if (!Files.isRegularFile(path)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(path)) {
            return Optional.of(in.readNBytes(MAX_FILE_KB * 1024 + 1));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static ConfigException error(Path path, String problem) {
        return new ConfigException("uses the file " + path + ", which " + problem + ".");
    }
}
