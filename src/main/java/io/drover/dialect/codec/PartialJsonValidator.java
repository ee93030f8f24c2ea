package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.async.ByteArrayFeeder;

/** Follows a tool call's arguments as they arrive, to tell whether they are, or can still become, one JSON object. */
public final class PartialJsonValidator {
    private final JsonParser parser =
            Json.MAPPER.tokenStreamFactory().createNonBlockingByteArrayParser(ObjectReadContext.empty());
    private boolean begun;
    private boolean complete;
    private boolean broken;

    public void feed(String fragment) {
        if (broken || (fragment.isBlank() && (!begun || complete))) {
            return;
        }
        broken = complete || (!begun && !fragment.stripLeading().startsWith("{"));
        begun = true;
        byte[] bytes = fragment.getBytes(UTF_8);
        try {
            if (!broken) {
                ((ByteArrayFeeder) parser.nonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            }
            while (!broken && parser.nextToken() != JsonToken.NOT_AVAILABLE) {
                broken = complete;
                complete = parser.streamReadContext().inRoot();
            }
        } catch (JacksonException e) {
            broken = true;
        }
    }

    public boolean isComplete() {
        return complete;
    }

    public boolean isBroken() {
        return broken;
    }
}
