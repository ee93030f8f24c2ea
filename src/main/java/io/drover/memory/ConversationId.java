package io.drover.memory;

import io.drover.common.FailureKind;
import java.util.regex.Pattern;

/**
 * Identifies one stored conversation. Ids belong to a client key, so two keys can use the same id for different
 * conversations.
 */
public record ConversationId(String keyId, String id) {
    private static final Pattern VALID_ID = Pattern.compile("[\\w.:@-]{1,128}");

    /** @param field the name that the error gives to the id if it is invalid */
    public static ConversationId of(String keyId, String id, String field) {
        if (!VALID_ID.matcher(id).matches()) {
            throw FailureKind.BAD_REQUEST.because(
                    field + " must be 1 to 128 ASCII letters, digits or any of _ - . : @");
        }
        return new ConversationId(keyId, id);
    }
}
