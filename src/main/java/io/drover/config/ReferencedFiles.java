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
import java.util.Map;
import java.util.Optional;

/**
 * The files that one reading of the configuration names with {@code ${file:...}}. Each is read once, so that all
 * settings see the same version of it, and so that a later change can be noticed.
 */
final class ReferencedFiles {
    private static final int MAX_FILE_KB = 64;

    private final Map<Path, Optional<byte[]>> contents = new HashMap<>();
    private String combinedDigest = "";

    /**
     * Returns a file's text, without the white space around it.
     *
     * @throws ConfigException if the file has no usable text; the message never quotes the file's content
     */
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
    String combinedDigest() {
        return combinedDigest;
    }

    /** Returns the digest of each file as it was read. A file that could not be read has an empty digest. */
    Map<Path, String> digests() {
        Map<Path, String> digests = new HashMap<>();
        contents.forEach((path, content) -> digests.put(path, digestOf(content)));
        return digests;
    }

    /** Returns the digest that a file has now, to compare with {@link #digests}. */
    static String currentDigest(Path path) {
        return digestOf(read(path));
    }

    private Optional<byte[]> readFirstTime(Path path) {
        Optional<byte[]> content = read(path);
        combinedDigest = Digests.sha256Hex(combinedDigest + digestOf(content));
        return content;
    }

    private static String digestOf(Optional<byte[]> content) {
        return content.map(Digests::sha256Hex).orElse("");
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
