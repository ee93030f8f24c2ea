package io.drover.dialect.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.JsonCursor;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file in a JSON string, as base64 with or without the header of a data URL.
 *
 * @param token the string with its quotes
 * @param header empty unless the string is a data URL
 */
record InlineFile(byte[] json, ByteRange token, String header) {

    private static final int HEAD_CHARS = 512;
    private static final Pattern HEAD = Pattern.compile("(?i)(data:[^,]*;base64,)?[a-z0-9+/_=\\r\\n-]++");
    private static final Pattern MEDIA_TYPE = Pattern.compile("(?i)(data:)?(image|audio|video)/");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)(data:)?text/");
    private static final Pattern BINARY_CONTENT = Pattern.compile("^%PDF-|[\\x00-\\x06\\x0e-\\x19]");
    private static final Pattern UTF_16_MARK = Pattern.compile("\\xff\\xfe|\\xfe\\xff");

    /** Returns null unless the string that starts at this offset begins as such a file does. */
    static @Nullable InlineFile at(byte[] json, int openingQuote) {
        try (JsonCursor string = new JsonCursor(json, openingQuote, json.length - openingQuote)) {
            Matcher head = HEAD.matcher(string.textPrefix(HEAD_CHARS));
            if (!head.matches()) {
                return null;
            }
            ByteRange token = new ByteRange(openingQuote, openingQuote + string.textBytes() + 2);
            return new InlineFile(json, token, head.group(1) == null ? "" : head.group(1));
        }
    }

    /** A short string of letters and digits is more likely to be a word or a key. */
    boolean isUnmistakable() {
        return !header.isEmpty() || (token.to() - token.from() > HEAD_CHARS && isBase64Throughout());
    }

    private boolean isBase64Throughout() {
        for (int i = token.from() + 1; i < token.to() - 1; i++) {
            if (!Character.isLetterOrDigit(json[i]) && "+/=_-\\".indexOf(json[i]) < 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the file's text, or null if it is media or another binary file. Unless its type settles that, its first bytes
     * do, because source files are sent under many types and often under none.
     */
    @Nullable
    TextField toText(String declaredType) {
        String type = header.isEmpty() ? declaredType : header;
        if (MEDIA_TYPE.matcher(type).lookingAt()) {
            return null;
        }
        try (JsonCursor string = new JsonCursor(json, token.from(), token.to() - token.from())) {
            boolean isText = TEXT_TYPE.matcher(type).lookingAt() || beginsAsText(string.textPrefix(HEAD_CHARS));
            return isText ? document(decode(string.text().substring(header.length()))) : null;
        } catch (IllegalArgumentException notBase64) {
            return asPlainText();
        }
    }

    /** Returns the string as it stands, for a plain text that only looks like base64. */
    TextField asPlainText() {
        try (JsonCursor string = new JsonCursor(json, token.from(), token.to() - token.from())) {
            return new TextField.Plain(token.from(), string.text());
        }
    }

    private boolean beginsAsText(String head) {
        String digits = head.substring(header.length()).replaceAll("[\\r\\n=]", "");
        // A last group of one digit holds less than a byte.
        int wholeBytesEnd = digits.length() % 4 == 1 ? digits.length() - 1 : digits.length();
        String content = new String(decode(digits.substring(0, wholeBytesEnd)), ISO_8859_1);
        return UTF_16_MARK.matcher(content).lookingAt()
                || !BINARY_CONTENT.matcher(content).find();
    }

    private TextField document(byte[] content) {
        Charset charset = charsetOf(content);
        return new TextField.Encoded(
                token,
                new String(content, charset),
                text -> header + new String(Base64.getEncoder().encode(text.getBytes(charset)), US_ASCII));
    }

    /** Returns a charset in which the bytes that no edit touches are written back as they were. */
    private static Charset charsetOf(byte[] content) {
        boolean isMarked = UTF_16_MARK
                .matcher(new String(content, 0, Math.min(2, content.length), ISO_8859_1))
                .matches();
        Charset likely = !isMarked ? UTF_8 : content[0] == (byte) 0xFF ? UTF_16LE : UTF_16BE;
        return Arrays.equals(new String(content, likely).getBytes(likely), content) ? likely : ISO_8859_1;
    }

    private static byte[] decode(String base64) {
        return Base64.getDecoder()
                .decode(base64.replace("\n", "")
                        .replace("\r", "")
                        .replace('-', '+')
                        .replace('_', '/'));
    }
}
