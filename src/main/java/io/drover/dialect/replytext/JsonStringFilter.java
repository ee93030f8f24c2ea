package io.drover.dialect.replytext;

import io.drover.dialect.json.Json;
import io.drover.spi.TextFilter;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Filters the content of one JSON string that arrives in pieces. Until the filter changes it, it keeps its own escapes. */
final class JsonStringFilter {

    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private final Supplier<TextFilter> filters;

    /** What the filter has been given and has not released, as it was written, and then any escape that is not yet whole. */
    private final StringBuilder written = new StringBuilder();

    private @Nullable TextFilter filter;
    private int decodedEnd;
    private boolean changed;

    JsonStringFilter(Supplier<TextFilter> filters) {
        this.filters = filters;
    }

    /** Reads up to the closing quote or the end of the piece, and returns that position. */
    int read(String piece, int from, StringBuilder released) {
        StringBuilder decoded = new StringBuilder();
        int at = from;
        while (at < piece.length() && (piece.charAt(at) != '"' || written.length() - decodedEnd == 1)) {
            written.append(piece.charAt(at++));
            for (int length = lengthAt(decodedEnd); length > 0; length = lengthAt(decodedEnd)) {
                decoded.append(decode(decodedEnd, length));
                decodedEnd += length;
            }
        }
        if (!decoded.isEmpty()) {
            filter = filter == null ? filters.get() : filter;
            released.append(encode(filter.next(decoded.toString())));
        }
        return at;
    }

    /** Returns what was held back, once the string has ended or the JSON has been cut short. */
    String end() {
        String rest = filter == null ? "" : encode(filter.end());
        return rest + written.substring(decodedEnd);
    }

    private String encode(String text) {
        int end = 0;
        for (int index = 0; index < text.length() && !changed; index++) {
            int length = end < decodedEnd ? lengthAt(end) : 0;
            changed = length == 0 || decode(end, length) != text.charAt(index);
            end += length;
        }
        String encoded = changed ? Json.escape(text) : written.substring(0, end);
        int used = changed ? decodedEnd : end;
        written.delete(0, used);
        decodedEnd -= used;
        return encoded;
    }

    /** Returns how many characters spell the one at a position, or zero if they have not all arrived. */
    private int lengthAt(int at) {
        int available = written.length() - at;
        if (available == 0 || written.charAt(at) != '\\') {
            return Math.min(available, 1);
        }
        if (available == 1 || written.charAt(at + 1) != 'u') {
            return available == 1 ? 0 : 2;
        }
        for (int index = 2; index < Math.min(available, UNICODE_ESCAPE_LENGTH); index++) {
            if (!HexFormat.isHexDigit(written.charAt(at + index))) {
                return 2;
            }
        }
        return available < UNICODE_ESCAPE_LENGTH ? 0 : UNICODE_ESCAPE_LENGTH;
    }

    private char decode(int at, int length) {
        if (length == UNICODE_ESCAPE_LENGTH) {
            return (char) HexFormat.fromHexDigits(written, at + 2, at + length);
        }
        char last = written.charAt(at + length - 1);
        int control = length == 2 ? "nrtbf".indexOf(last) : -1;
        return control < 0 ? last : "\n\r\t\b\f".charAt(control);
    }
}
