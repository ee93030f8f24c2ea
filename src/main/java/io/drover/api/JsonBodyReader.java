package io.drover.api;

import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Parses a request body as a JSON object. The content type is ignored, as on the gateway's routes,
 * because curl labels a body as a form by default.
 */
public final class JsonBodyReader {
    /** Refuses a repeated member, which another reader might take otherwise, and rounds no number. */
    public static final ObjectReader STRICT_READER = Json.MAPPER
            .reader()
            .with(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    private JsonBodyReader() {}

    /** Parses a body that may be left out, and then counts as an empty object. */
    public static ObjectNode parseOptional(byte[] bytes) {
        return bytes.length == 0 ? Json.object() : parse(bytes);
    }

    public static ObjectNode parse(byte[] bytes) {
        try {
            if (STRICT_READER.readTree(bytes) instanceof ObjectNode object) {
                return object;
            }
            throw FailureKind.BAD_REQUEST.because("The body must be a JSON object.");
        } catch (JacksonException e) {
            throw FailureKind.BAD_REQUEST.because("The body is not valid JSON: " + Json.describeError(e));
        } catch (NumberFormatException e) {
            throw FailureKind.BAD_REQUEST.because("The body holds a number that is out of range.");
        }
    }
}
