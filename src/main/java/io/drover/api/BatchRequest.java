package io.drover.api;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;

/**
 * The parsed body of {@code /v1/batch}.
 *
 * @param entries the original bytes of each request, so that it reaches its provider unchanged
 */
record BatchRequest(boolean parallel, List<ByteBuffer> entries) {
    private static final int MAX_ENTRIES = 200;

    /**
     * Parses the batch but not its entries. A malformed entry fails later, without affecting the
     * others.
     *
     * @throws CallFailure if the batch is malformed
     */
    static BatchRequest parse(byte[] body) {
        Set<String> strategy = new HashSet<>();
        List<ByteBuffer> entries = new ArrayList<>();
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            json.forEachMember(name -> {
                switch (name) {
                    case "strategy" ->
                        strategy.add(
                                json.isNull() ? "parallel" : json.text().strip().toLowerCase(Locale.ROOT));
                    case "requests" ->
                        json.forEachItem(() -> {
                            if (entries.size() == MAX_ENTRIES) {
                                throw badRequest(
                                        "requests may hold at most " + MAX_ENTRIES + " entries. Send several batches.");
                            }
                            entries.add(sliceAt(json, body));
                        });
                    default ->
                        throw badRequest(
                                StringUtils.truncate(name) + " is not a field. A batch has strategy and requests.");
                }
            });
            if (json.hasMore() && !entries.isEmpty()) {
                throw badRequest("The body has more text after its JSON object.");
            }
        } catch (JacksonException e) {
            throw badRequest("The body is not valid JSON in UTF-8: " + Json.describeError(e));
        }
        if (entries.isEmpty()) {
            throw badRequest("requests must be a list of at least one chat request.");
        }
        if (strategy.size() > 1 || !Set.of("parallel", "sequential").containsAll(strategy)) {
            throw badRequest("strategy must be parallel or sequential.");
        }
        return new BatchRequest(!strategy.contains("sequential"), entries);
    }

    private static ByteBuffer sliceAt(JsonCursor json, byte[] body) {
        int start = json.startOffset();
        return ByteBuffer.wrap(body, start, json.skipToEnd() - start);
    }

    private static CallFailure badRequest(String message) {
        return FailureKind.BAD_REQUEST.because(message);
    }
}
