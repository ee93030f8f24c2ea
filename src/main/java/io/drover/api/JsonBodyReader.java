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
    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    private JsonBodyReader() {}

    public static ObjectNode parse(byte[] bytes) {
        try {
            if (READER.readTree(bytes) instanceof ObjectNode object) {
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
