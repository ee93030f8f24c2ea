package io.drover.api.objects;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.ownership.FileEntry;
import io.drover.ownership.OwnedId;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a provider's description of a file. */
final class FileDescription {
    private static final int MAX_BYTES = 64 * 1024;

    /** Azure imports a file after its upload. Such a description is not kept, so that a list asks for it again. */
    private static final Set<String> UNSETTLED_STATUSES = Set.of("pending", "running");

    private FileDescription() {}

    static FileEntry read(byte[] reply, Dialect dialect) {
        JsonNode file = reply.length > MAX_BYTES ? Json.object() : JsonTrees.parseReply(reply);
        String id = Json.text(file, "id");
        if (!OwnedId.isRecordable(id)) {
            throw FailureKind.BAD_REPLY.because("The provider's reply does not describe a file.");
        }
        return new FileEntry(
                id,
                dialect,
                Json.text(file, "purpose"),
                expiryOf(file.path("expires_at")),
                UNSETTLED_STATUSES.contains(Json.text(file, "status")) ? null : file.toString());
    }

    /** OpenAI gives seconds, and Anthropic a date. A file whose expiry cannot be read is listed until it is deleted. */
    private static @Nullable Instant expiryOf(JsonNode time) {
        try {
            if (time.isString()) {
                return OffsetDateTime.parse(time.asString()).toInstant();
            }
            return time.longValue(0) > 0 ? Instant.ofEpochSecond(time.longValue()) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }
}
