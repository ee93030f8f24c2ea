package io.drover.gateway.body;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.drover.common.CallFailure;
import io.drover.common.DaemonThreads;
import io.drover.common.FailureKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import reactor.core.publisher.Mono;

/**
 * A whole request body in gzip or zstd. It is inflated twice: first only to measure it, so that a body that is too large
 * takes no memory, and again once its memory has been charged. Both run off the event loops.
 */
record CompressedBody(String keyId, ContentEncoding encoding, byte[] bytes) {

    /** A window of 8 MB is the most that HTTP allows a zstd sender (RFC 9659). */
    private static final int MAX_ZSTD_WINDOW_LOG = 23;

    private static final int BUFFER_BYTES = 16 * 1024;

    /** A decoder lives only within one task, so the number of threads also bounds the windows, which are off the heap. */
    private static final FairTaskRunner TASKS = new FairTaskRunner(
            DaemonThreads.fixedPool("inflate-", Runtime.getRuntime().availableProcessors()));

    @FunctionalInterface
    private interface Reader<T> {
        T read(InputStream inflated) throws IOException;
    }

    /** Emits the inflated size, or some size above {@code maxBytes} as soon as it has passed that. */
    Mono<Long> measure(long maxBytes) {
        return read(inflated -> {
            byte[] scratch = new byte[BUFFER_BYTES];
            long size = 0;
            for (int count = 0; count >= 0 && size <= maxBytes; count = inflated.read(scratch)) {
                size += count;
            }
            return size;
        });
    }

    /** @param size what {@link #measure} has found */
    Mono<byte[]> inflate(long size) {
        return read(inflated -> {
            byte[] whole = new byte[Math.toIntExact(size)];
            inflated.readNBytes(whole, 0, whole.length);
            return whole;
        });
    }

    private <T> Mono<T> read(Reader<T> reader) {
        return TASKS.run(keyId, () -> {
            try (InputStream inflated = encoding == ContentEncoding.GZIP ? openGzip() : Zstd.open(bytes)) {
                return reader.read(inflated);
            } catch (IOException e) {
                throw invalid(requireNonNullElse(e.getMessage(), "it is cut short"));
            } catch (StackOverflowError e) {
                // The JDK's gzip reader calls itself for each member that is empty.
                throw invalid("it has too many empty members");
            }
        });
    }

    private InputStream openGzip() throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(bytes), BUFFER_BYTES);
    }

    private CallFailure invalid(String reason) {
        return FailureKind.BAD_REQUEST.because(
                "The body cannot be read as " + encoding.name().toLowerCase(Locale.ROOT) + ": " + reason + ".");
    }

    /** A class of its own, so that the library is loaded only when a body needs it. */
    private static final class Zstd {

        private Zstd() {}

        static InputStream open(byte[] bytes) throws IOException {
            return new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(bytes)).setLongMax(MAX_ZSTD_WINDOW_LOG);
        }
    }
}
