package io.drover.ledger.journal;

import static java.util.Objects.requireNonNull;

import io.drover.store.DataDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The journal's files. One thread appends to the newest, and another drains those that are sealed. */
@Component
final class JournalFiles {
    record Sealed(Path file, long bytes) {}

    private static final Pattern NAME = Pattern.compile("\\d{16}\\.log");

    private final Path folder;
    private final Queue<Sealed> sealed = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private long lastNumber;
    private @Nullable Path newest;
    private @Nullable FileChannel channel;
    private long newestBytes;

    JournalFiles(DataDirectory data) throws IOException {
        folder = Files.createDirectories(data.resolve("journal"));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(
                            each -> NAME.matcher(each.getFileName().toString()).matches())
                    .sorted()
                    .toList()) {
                sealed.add(new Sealed(file, Files.size(file)));
                bytes.addAndGet(Files.size(file));
                lastNumber = Long.parseLong(file.getFileName().toString().substring(0, 16));
            }
        }
    }

    /** All that has not reached the database. */
    long bytes() {
        return bytes.get();
    }

    long newestBytes() {
        return newestBytes;
    }

    /** All of the lines or none: a call that is refused must not leave a line that would be billed. */
    void append(byte[] lines) throws IOException {
        if (channel == null) {
            lastNumber = Math.max(lastNumber + 1, System.currentTimeMillis());
            newest = folder.resolve(String.format(Locale.ROOT, "%016d.log", lastNumber));
            channel = FileChannel.open(newest, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }
        ByteBuffer buffer = ByteBuffer.wrap(lines);
        try {
            while (buffer.hasRemaining()) {
                channel.write(buffer);
            }
        } catch (IOException e) {
            channel.truncate(newestBytes);
            buffer.rewind();
            throw e;
        } finally {
            newestBytes += buffer.position();
            bytes.addAndGet(buffer.position());
        }
    }

    /** Syncs the newest file to the disk and hands it over. Nothing is added to it afterwards, even if that fails. */
    void seal() throws IOException {
        if (channel == null) {
            return;
        }
        try (FileChannel closing = channel) {
            closing.force(false);
        } finally {
            channel = null;
            sealed.add(new Sealed(requireNonNull(newest), newestBytes));
            newestBytes = 0;
        }
    }

    @Nullable
    Sealed oldestSealed() {
        return sealed.peek();
    }

    /** @param keep whether to set the file aside for someone to look at, rather than delete it */
    void drained(Sealed segment, boolean keep) throws IOException {
        Path file = segment.file();
        if (keep) {
            Files.move(file, file.resolveSibling(file.getFileName() + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
        } else {
            Files.deleteIfExists(file);
        }
        sealed.remove(segment);
        bytes.addAndGet(-segment.bytes());
    }
}
