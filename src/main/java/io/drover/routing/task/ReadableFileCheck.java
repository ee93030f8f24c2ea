package io.drover.routing.task;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks that an input file is readable and says why if it is not. The JDK's own exceptions give only the path. */
final class ReadableFileCheck {
    private ReadableFileCheck() {}

    static Path requireReadable(Path file) throws IOException {
        if (!Files.exists(file)) {
            throw new IOException(file + " does not exist");
        }
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a directory, not a file");
        }
        if (!Files.isReadable(file)) {
            throw new IOException(file + " may not be read by this user");
        }
        return file;
    }
}
