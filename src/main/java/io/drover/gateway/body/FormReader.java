package io.drover.gateway.body;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.upload.Form;
import io.drover.gateway.upload.FormParser;
import io.drover.gateway.upload.Spool;
import io.drover.gateway.upload.UploadStorage;
import io.drover.limits.MemoryBudget;
import io.netty.channel.EventLoop;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reads multipart forms and other large request bodies into spools, no faster than the disk takes them. */
@Component
public final class FormReader {

    /** What the files of one upload have in the heap: a spool's tail, and a block that is read or written. */
    private static final long MAX_BUFFER_BYTES = 3L * Spool.BLOCK_BYTES;

    /** A text part is held by the parser, as a string and as JSON. */
    private static final int COPIES_OF_TEXT = 3;

    private final LiveConfig config;
    private final UploadStorage storage;
    private final RequestBodyReader bodyReader;
    private final MemoryBudget requestMemory;

    FormReader(LiveConfig config, UploadStorage storage, RequestBodyReader bodyReader, HeapBudgets heapBudgets) {
        this.config = config;
        this.storage = storage;
        this.bodyReader = bodyReader;
        this.requestMemory = heapBudgets.requests();
    }

    /** Reads a form for a controller. Its files can be read until {@code handler} has finished, and are then removed. */
    public <T> Mono<T> read(ServerHttpRequest request, String keyId, int maxFiles, Function<Form, Mono<T>> handler) {
        return Mono.using(
                () -> open(request, keyId), upload -> upload.read(maxFiles).flatMap(handler), Upload::close);
    }

    /** Does the same for a body that is no form, and that may be as large as a file. */
    public <T> Mono<T> readPlain(ServerHttpRequest request, String keyId, Function<Spool.Range, Mono<T>> handler) {
        return Mono.using(
                () -> open(request, keyId), upload -> upload.readPlain().flatMap(handler), Upload::close);
    }

    public Upload open(ServerHttpRequest request, String keyId) {
        return new Upload(request, keyId);
    }

    /** One request's form, with the memory and the temporary file that hold it until it is closed. */
    public final class Upload implements AutoCloseable {

        private final ServerHttpRequest request;
        private final String keyId;
        private final Settings settings = config.current().settings();
        private final Spool spool;
        private final MemoryBudget.Hold hold;
        private final AtomicLong receivedBytes = new AtomicLong();
        private final EventLoop loop;
        private long chargedBytes;

        private Upload(ServerHttpRequest request, String keyId) {
            this.request = request;
            this.keyId = keyId;
            this.spool = storage.open(keyId);
            this.loop = RequestChannels.of(request).eventLoop();
            this.hold = requestMemory.open(keyId);
        }

        /** Emits the form on the request's event loop, once all of it has arrived. */
        public Mono<Form> read(int maxFiles) {
            FormParser parser = new FormParser(
                    request.getHeaders(),
                    spool,
                    maxFiles,
                    settings.maxFileSize().toBytes());
            return receive(parser::feed, parser::bytesBesideFiles, parser::finish);
        }

        private Mono<Spool.Range> readPlain() {
            requireWithinFileSize(ContentEncoding.declaredSize(request.getHeaders()));
            return receive(
                    piece -> {
                        requireWithinFileSize(receivedBytes.get());
                        spool.append(ByteBuffer.wrap(piece));
                    },
                    () -> 0,
                    () -> spool.rangeFrom(0));
        }

        private void requireWithinFileSize(long bytes) {
            long maxBytes = settings.maxFileSize().toBytes();
            if (bytes > maxBytes) {
                throw FailureKind.TOO_LARGE.because(
                        "The body is larger than max-file-size, which is " + maxBytes + " bytes.");
            }
        }

        /**
         * @param feed puts what it keeps of each piece into the spool
         * @param textBytes how many bytes {@code feed} has kept elsewhere
         */
        private <T> Mono<T> receive(Consumer<byte[]> feed, LongSupplier textBytes, Supplier<T> finish) {
            Function<Flux<byte[]>, Mono<T>> store = pieces -> pieces.concatMap(piece -> {
                        receivedBytes.addAndGet(piece.length);
                        feed.accept(piece);
                        return chargeMemory(textBytes.getAsLong()).then(spool.flush());
                    })
                    .then(Mono.fromSupplier(finish));
            // A compressed body is inflated in memory, within max-request-size.
            Mono<T> result = ContentEncoding.of(request.getHeaders()) == ContentEncoding.IDENTITY
                    ? Mono.firstWithSignal(store.apply(pieces()), failWhenSlow())
                    : bodyReader.read(request, keyId, whole -> store.apply(blocksOf(whole)));
            return result.publishOn(Schedulers.fromExecutor(loop));
        }

        @Override
        public void close() {
            spool.close();
            hold.close();
        }

        /** Waits until the key may hold what has arrived. Only the first blocks of a file add to that. */
        private Mono<Void> chargeMemory(long textBytes) {
            long needed = Math.min(spool.size(), MAX_BUFFER_BYTES) + COPIES_OF_TEXT * textBytes;
            if (needed <= chargedBytes) {
                return Mono.empty();
            }
            chargedBytes = needed;
            return hold.resize(needed, 0, loop);
        }

        /** The pieces are copied, so that no pooled buffer is inside the parser when the caller hangs up. */
        private Flux<byte[]> pieces() {
            return request.getBody()
                    .map(FormReader::copyAndRelease)
                    .onErrorMap(
                            error -> !(error instanceof CallFailure),
                            error -> FailureKind.CANCELLED.because("The body was cut short."));
        }

        /** A large upload gets more time, as long as it keeps the pace that the largest JSON body must keep. */
        private <T> Mono<T> failWhenSlow() {
            long bytesPerPeriod = settings.maxRequestSize().toBytes();
            return Flux.interval(settings.uploadTimeout())
                    .filter(period -> receivedBytes.get() < (period + 1) * bytesPerPeriod)
                    .next()
                    .then(Mono.error(
                            () -> FailureKind.SLOW_UPLOAD.because("The upload is too slow. It has upload-timeout"
                                    + " for each " + bytesPerPeriod + " bytes, which is max-request-size.")));
        }
    }

    private static Flux<byte[]> blocksOf(byte[] whole) {
        return Flux.range(0, whole.length / Spool.BLOCK_BYTES + 1)
                .map(block -> block * Spool.BLOCK_BYTES)
                .map(start -> Arrays.copyOfRange(whole, start, Math.min(whole.length, start + Spool.BLOCK_BYTES)));
    }

    private static byte[] copyAndRelease(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        buffer.read(bytes);
        DataBufferUtils.release(buffer);
        return bytes;
    }
}
