package io.drover.gateway.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.DecodingException;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpInputMessage;
import org.springframework.http.codec.multipart.PartEvent;
import org.springframework.http.codec.multipart.PartEventHttpMessageReader;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/**
 * Parses one multipart body with Spring's reader, and appends its files to a spool. Each piece is parsed as it is fed, so
 * the caller sets the pace. Left to pull the body itself, that reader would hold 256 buffers ahead of the disk.
 */
public final class FormParser {

    private static final int MAX_PARTS = 200;
    private static final int MAX_PART_HEADER_BYTES = 2048;

    /** Four samples of speakers' voices, as data URLs, are the longest text that a provider takes. */
    private static final int MAX_TEXT_BYTES = 2 * 1024 * 1024;

    private static final int MAX_BYTES_BESIDE_FILES = 3 * 1024 * 1024;

    /** A boundary has up to 70 characters, all of which may be hyphens. Two more come before it, and two after the last. */
    private static final int MAX_HELD_BACK_BYTES = 74;

    /** These buffers are on the heap and need no release. The parser searches them three times as fast as Spring's own. */
    private static final NettyDataBufferFactory BUFFERS =
            new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));

    /** The reader signals some errors twice, and Reactor would log the second with a stack trace. */
    private static final Context IGNORE_REPEATED_ERRORS =
            Context.of("reactor.onErrorDropped.local", (Consumer<Throwable>) repeated -> {});

    private final Spool spool;
    private final int maxFiles;
    private final long maxFileBytes;
    private final Sinks.Many<DataBuffer> input = Sinks.unsafe().many().unicast().onBackpressureBuffer();
    private final List<FormPart> parts = new ArrayList<>();
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private ByteBuffer heldBack = ByteBuffer.allocate(0);
    private long textBytes;
    private long fileStart;
    private int files;
    private long fedBytes;
    private @Nullable Throwable failure;

    /** @throws CallFailure if the headers are not those of a form, or declare one that must be too large */
    public FormParser(HttpHeaders headers, Spool spool, int maxFiles, long maxFileBytes) {
        if (!isForm(headers)) {
            throw FailureKind.BAD_REQUEST.because("This route takes a body of the type multipart/form-data.");
        }
        this.spool = spool;
        this.maxFiles = maxFiles;
        this.maxFileBytes = maxFileBytes;
        if ((headers.getContentLength() - MAX_BYTES_BESIDE_FILES) / maxFiles > maxFileBytes) {
            throw fileTooLarge();
        }
        PartEventHttpMessageReader reader = new PartEventHttpMessageReader();
        reader.setMaxHeadersSize(MAX_PART_HEADER_BYTES);
        reader.setMaxInMemorySize(MAX_TEXT_BYTES);
        reader.read(ResolvableType.forClass(PartEvent.class), new Message(headers, input.asFlux()), Map.of())
                .contextWrite(IGNORE_REPEATED_ERRORS)
                .subscribe(this::onEvent, error -> failure = error);
        throwIfFailed();
    }

    private static boolean isForm(HttpHeaders headers) {
        try {
            return MediaType.MULTIPART_FORM_DATA.equalsTypeAndSubtype(headers.getContentType());
        } catch (InvalidMediaTypeException e) {
            return false;
        }
    }

    /** @throws CallFailure as soon as the body is found to be broken or past a limit */
    public void feed(byte[] piece) {
        fedBytes += piece.length;
        ByteBuffer bytes = ByteBuffer.allocate(heldBack.remaining() + piece.length)
                .put(heldBack)
                .put(piece)
                .flip();
        int length = safeLength(bytes);
        heldBack = bytes.slice(length, bytes.limit() - length);
        parse(bytes.limit(length));
        if (bytesBesideFiles() > MAX_BYTES_BESIDE_FILES) {
            throw FailureKind.TOO_LARGE.because("The form has more than 3 MB beside its files.");
        }
    }

    /** Returns how many of the bytes that were fed are not in the spool, which bounds what the parser holds. */
    public long bytesBesideFiles() {
        return fedBytes - spool.size();
    }

    /** @throws CallFailure if the body has ended before its last boundary */
    public Form finish() {
        parse(heldBack);
        input.tryEmitComplete();
        throwIfFailed();
        if (parts.isEmpty()) {
            throw broken("it has no parts");
        }
        return new Form(parts);
    }

    /**
     * Spring's parser fails on a buffer that ends one byte after a boundary. That byte is a CR or a hyphen, so a run of
     * those at the end waits for the next piece, unless it is too long to end there.
     */
    private static int safeLength(ByteBuffer bytes) {
        for (int length = bytes.limit(); bytes.limit() - length <= MAX_HELD_BACK_BYTES; length--) {
            if (length == 0 || "\r-".indexOf(bytes.get(length - 1)) < 0) {
                return length;
            }
        }
        return bytes.limit();
    }

    /** After the last boundary the reader has left, and what still comes is dropped. */
    private void parse(ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            input.tryEmitNext(BUFFERS.wrap(bytes));
        }
        throwIfFailed();
    }

    private void onEvent(PartEvent event) {
        String filename = event.headers().getContentDisposition().getFilename();
        byte[] bytes = new byte[event.content().readableByteCount()];
        event.content().read(bytes);
        if (filename == null) {
            onText(event, bytes);
        } else {
            onFile(event, filename, bytes);
        }
        if (parts.size() > MAX_PARTS) {
            throw FailureKind.TOO_LARGE.because("The form has more than " + MAX_PARTS + " parts.");
        }
    }

    private void onText(PartEvent event, byte[] bytes) {
        textBytes += bytes.length;
        if (textBytes > MAX_TEXT_BYTES) {
            throw textTooLarge();
        }
        text.writeBytes(bytes);
        if (event.isLast()) {
            MediaType type = event.headers().getContentType();
            Charset charset = type == null ? UTF_8 : requireNonNullElse(type.getCharset(), UTF_8);
            // The value is sent on in UTF-8, so the type's parameters are left out.
            String plainType = type == null ? null : type.getType() + "/" + type.getSubtype();
            parts.add(new FormPart.Text(nameOf(event), plainType, text.toString(charset)));
            text.reset();
        }
    }

    private void onFile(PartEvent event, String filename, byte[] bytes) {
        if (files == maxFiles) {
            throw FailureKind.BAD_REQUEST.because(
                    "The form has too many files. This route takes at most " + maxFiles + ".");
        }
        if (spool.size() + bytes.length - fileStart > maxFileBytes) {
            throw fileTooLarge();
        }
        spool.append(ByteBuffer.wrap(bytes));
        if (event.isLast()) {
            String type = event.headers().getFirst(HttpHeaders.CONTENT_TYPE);
            if (type != null && type.chars().anyMatch(Character::isISOControl)) {
                throw broken("a part's Content-Type has a control character");
            }
            parts.add(new FormPart.File(nameOf(event), type, filename, spool.rangeFrom(fileStart)));
            fileStart = spool.size();
            files++;
        }
    }

    private static String nameOf(PartEvent event) {
        String name = event.headers().getContentDisposition().getName();
        if (name == null) {
            throw broken("a part has no name in its Content-Disposition");
        }
        return name;
    }

    private void throwIfFailed() {
        if (failure instanceof CallFailure refusal) {
            throw refusal;
        }
        if (failure instanceof DataBufferLimitException) {
            throw textTooLarge();
        }
        if (failure instanceof DecodingException malformed) {
            // The message goes on to quote the boundary, in brackets.
            throw broken(String.valueOf(malformed.getMessage()).split(" \\(", 2)[0]);
        }
        if (failure != null) {
            throw broken("a part's boundary or headers are malformed");
        }
    }

    private CallFailure fileTooLarge() {
        return FailureKind.TOO_LARGE.because(
                "A file is larger than max-file-size, which is " + maxFileBytes + " bytes.");
    }

    private static CallFailure textTooLarge() {
        return FailureKind.TOO_LARGE.because("A form may have 2 MB in all its parts that have no file name, and 2 KB of"
                + " headers in each part. This one has more.");
    }

    private static CallFailure broken(String reason) {
        return FailureKind.BAD_REQUEST.because("The body cannot be read as multipart/form-data: " + reason + ".");
    }

    private record Message(HttpHeaders getHeaders, Flux<DataBuffer> getBody) implements ReactiveHttpInputMessage {}
}
