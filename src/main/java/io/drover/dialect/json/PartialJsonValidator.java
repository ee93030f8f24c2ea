package io.drover.dialect.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.async.ByteArrayFeeder;

/** Checks a tool call's arguments while they arrive, to tell whether they are, or can still become, one JSON object. */
public final class PartialJsonValidator {
    private final JsonParser parser =
            Json.MAPPER.tokenStreamFactory().createNonBlockingByteArrayParser(ObjectReadContext.empty());
    private long fedChars;
    private boolean begun;
    private boolean complete;
    private boolean invalid;

    public void feed(String fragment) {
        if (invalid || (fragment.isBlank() && (!begun || complete))) {
            return;
        }
        invalid = complete || (!begun && !fragment.stripLeading().startsWith("{"));
        begun = true;
        fedChars += fragment.length();
        byte[] bytes = fragment.getBytes(UTF_8);
        try {
            if (!invalid) {
                ((ByteArrayFeeder) parser.nonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            }
            while (!invalid && parser.nextToken() != JsonToken.NOT_AVAILABLE) {
                invalid = complete;
                complete = parser.streamReadContext().inRoot();
            }
        } catch (JacksonException e) {
            invalid = true;
        }
    }

    /** Returns an upper bound on the parser's buffer, which holds the whole of the string that is being read. */
    public long retainedBytes() {
        return 2 * fedChars;
    }

    public boolean isComplete() {
        return complete;
    }

    public boolean isInvalid() {
        return invalid;
    }
}
