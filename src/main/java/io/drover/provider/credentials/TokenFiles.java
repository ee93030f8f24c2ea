package io.drover.provider.credentials;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the token that Kubernetes gives a pod. Kubernetes replaces the file, so it is read for each fetch. */
public final class TokenFiles {

    private TokenFiles() {}

    public static String read(Path file) throws IOException {
        try {
            return Files.readString(file).replace("\uFEFF", "").strip();
        } catch (IOException e) {
            throw new IOException("The token file cannot be read: " + e, e);
        }
    }
}
