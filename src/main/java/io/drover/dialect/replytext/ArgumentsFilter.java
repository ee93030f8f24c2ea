package io.drover.dialect.replytext;

import io.drover.dialect.json.Json;
import io.drover.spi.TextFilter;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Filters JSON that arrives in pieces. Each name, string and number has a filter of its own, which sees no escapes. The JSON
 * need not be sound, but if it is, it stays so.
 */
final class ArgumentsFilter implements TextFilter {

    private static final String PUNCTUATION = "{}[],:\"";
    private static final Set<String> LITERALS = Set.of("true", "false", "null");

    private final Supplier<TextFilter> filters;

    /** A number, or whatever else stands outside quotes. It is held until it ends, because a change makes it a string. */
    private final StringBuilder unquoted = new StringBuilder();

    private @Nullable JsonStringFilter string;

    ArgumentsFilter(Supplier<TextFilter> filters) {
        this.filters = filters;
    }

    @Override
    public String next(String piece) {
        StringBuilder released = new StringBuilder();
        int at = 0;
        while (at < piece.length()) {
            if (string == null) {
                readOutsideString(piece.charAt(at++), released);
            } else {
                at = string.read(piece, at, released);
                if (at < piece.length()) {
                    released.append(string.end()).append(piece.charAt(at++));
                    string = null;
                }
            }
        }
        return released.toString();
    }

    @Override
    public String end() {
        return string == null ? takeUnquoted() : string.end();
    }

    private void readOutsideString(char next, StringBuilder released) {
        if (PUNCTUATION.indexOf(next) >= 0) {
            released.append(takeUnquoted()).append(next);
            string = next == '"' ? new JsonStringFilter(filters) : null;
        } else if (unquoted.isEmpty() && Character.isWhitespace(next)) {
            released.append(next);
        } else {
            unquoted.append(next);
        }
    }

    private String takeUnquoted() {
        String written = unquoted.toString();
        unquoted.setLength(0);
        String value = written.stripTrailing();
        if (value.isEmpty() || LITERALS.contains(value)) {
            return written;
        }
        TextFilter filter = filters.get();
        String filtered = filter.next(value) + filter.end();
        return filtered.equals(value) ? written : Json.quote(filtered);
    }
}
