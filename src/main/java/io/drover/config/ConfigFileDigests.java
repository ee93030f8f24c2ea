package io.drover.config;

import io.drover.common.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The digests of the files that a configuration is read from. A file that cannot be read has an empty digest.
 *
 * @param path the configuration file, if there is one
 * @param referencedFiles the digests of the files that the configuration names with {@code ${file:...}}
 * @param pricesFile the stamp of the {@code prices-file}, if there is one
 */
record ConfigFileDigests(
        Optional<Path> path, String digest, Map<Path, String> referencedFiles, Map<Path, String> pricesFile) {

    /** Reads the same files again and returns their current digests. This method blocks. */
    ConfigFileDigests reread() {
        return new ConfigFileDigests(
                path,
                path.map(ConfigFileDigests::digestOf).orElse(digest),
                referencedFiles.keySet().stream()
                        .collect(Collectors.toMap(file -> file, ReferencedFiles::currentDigest)),
                pricesFile.keySet().stream().collect(Collectors.toMap(file -> file, PricesFileReader::currentStamp)));
    }

    private static String digestOf(Path file) {
        try {
            return Digests.sha256Hex(Files.readAllBytes(file));
        } catch (IOException e) {
            return "";
        }
    }
}
