package io.drover.gateway.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.JsonCursor;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JacksonException;

/**
 * Reads Anthropic's {@code {"requests":[...]}}. It only follows strings and brackets. Each request is parsed by itself, and
 * so is the outline, which is the body with an empty object in the place of each request.
 */
final class RequestListFraming implements BatchFraming {
    private static final int MAX_OUTLINE_BYTES = 512 * 1024;

    /** A request is inside the body's object and inside a list. */
    private static final int REQUEST_DEPTH = 2;

    private final long maxRequestBytes;
    private final ByteBuffer possibleBom = UTF_8.encode("\uFEFF");
    private final ByteArrayOutputStream outline = new ByteArrayOutputStream();
    private ByteArrayOutputStream request = new ByteArrayOutputStream();
    private long requests;
    private long listedRequests;
    private long depth;
    private boolean inList;
    private boolean inRequest;
    private boolean inString;
    private boolean escaped;

    RequestListFraming(long maxRequestBytes) {
        this.maxRequestBytes = maxRequestBytes;
    }

    @Override
    public Dialect dialect() {
        return Dialect.MESSAGES;
    }

    @Override
    public List<Piece> read(byte[] received) {
        byte[] bytes = withoutBom(received);
        List<Piece> pieces = new ArrayList<>();
        int from = 0;
        for (int index = 0; index < bytes.length; index++) {
            byte character = bytes[index];
            if (!inString && character == '{' && inList && depth == REQUEST_DEPTH) {
                pieces.add(new Piece(0, Arrays.copyOfRange(bytes, from, index)));
                outline.write(character);
                from = index;
                inRequest = true;
                requests++;
            }
            follow(character);
            if (inRequest && depth == REQUEST_DEPTH) {
                append(bytes, from, index + 1);
                pieces.add(new Piece(requests, request.toByteArray()));
                request = new ByteArrayOutputStream();
                from = index + 1;
                inRequest = false;
            }
            if (!inRequest && (inString || !Character.isWhitespace(character))) {
                outline.write(character);
            }
        }
        if (outline.size() > MAX_OUTLINE_BYTES) {
            throw malformed();
        }
        if (inRequest) {
            append(bytes, from, bytes.length);
        } else {
            pieces.add(new Piece(0, Arrays.copyOfRange(bytes, from, bytes.length)));
        }
        return pieces;
    }

    @Override
    public List<Piece> finish() {
        try (JsonCursor json = new JsonCursor(outline.toByteArray(), 0, outline.size())) {
            json.forEachAt("requests/*", () -> {
                if (!json.isObject()) {
                    throw malformed();
                }
                listedRequests++;
            });
            if (listedRequests != requests || json.hasMore()) {
                throw malformed();
            }
        } catch (JacksonException e) {
            throw malformed();
        }
        return List.of();
    }

    @Override
    public int heldBytes() {
        return request.size();
    }

    @Override
    public String placeOf(long number) {
        return "Request " + number;
    }

    /** A byte order mark may arrive in pieces, like anything else. */
    private byte[] withoutBom(byte[] received) {
        int from = 0;
        while (from < received.length && possibleBom.hasRemaining()) {
            if (received[from] == possibleBom.get()) {
                from++;
            } else {
                possibleBom.limit(0);
            }
        }
        return from == 0 ? received : Arrays.copyOfRange(received, from, received.length);
    }

    private void follow(byte character) {
        if (inString) {
            inString = escaped || character != '"';
            escaped = !escaped && character == '\\';
        } else if (character == '"') {
            inString = true;
        } else if (character == '{' || character == '[') {
            inList = ++depth == REQUEST_DEPTH ? character == '[' : inList;
        } else if (character == '}' || character == ']') {
            depth--;
        }
    }

    private void append(byte[] bytes, int from, int to) {
        if ((long) request.size() + to - from > maxRequestBytes) {
            throw FailureKind.TOO_LARGE.because(placeOf(requests) + " is longer than " + maxRequestBytes + " bytes.");
        }
        request.write(bytes, from, to - from);
    }

    private static CallFailure malformed() {
        return FailureKind.BAD_REQUEST.because(
                "The body must be a whole JSON object, in which \"requests\" is a list of objects.");
    }
}
