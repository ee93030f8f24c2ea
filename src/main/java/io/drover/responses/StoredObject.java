package io.drover.responses;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.ownership.OwnedId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * What Drover knows of a response, an output item or a conversation. This record is stored as JSON.
 *
 * @param content the object itself, or null if Drover has no copy. A conversation has its items in {@code input}.
 * @param request for a response, the request with the whole history as its input, or null if Drover has no copy
 * @param otherId the second id of a response whose stream was opened under one id, and ended under another
 */
public record StoredObject(
        OwnedId owner,
        Document.@Nullable Reference content,
        Document.@Nullable Reference request,
        @Nullable String otherId) {

    /** Describes an item, a conversation, or an object of which only the owner is known. */
    public static StoredObject of(OwnedId owner, Document.@Nullable Reference content) {
        return new StoredObject(owner, content, null, null);
    }

    /** Returns the failure for an id that does not exist. Another key's id gets the same. */
    public static CallFailure notFound(OwnedId.Kind kind, String id) {
        return FailureKind.NOT_FOUND.because("There is no %s with the id '%s'."
                .formatted(kind.name().toLowerCase(Locale.ROOT), StringUtils.truncate(id)));
    }

    /** Returns the documents that continuing this object needs, or none if Drover lacks one of them. */
    public List<Document.Reference> history() {
        if (content == null || (request == null && owner.kind() == OwnedId.Kind.RESPONSE)) {
            return List.of();
        }
        return request == null ? List.of(content) : List.of(request, content);
    }
}
