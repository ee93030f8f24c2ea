package io.drover.memory;

import io.drover.common.FailureKind;
import java.util.regex.Pattern;

/** Names one stored conversation. Another key's id of the same spelling names another. */
public record ConversationId(String keyId, String id) {
    private static final Pattern VALID_ID = Pattern.compile("[\\w.:@-]{1,128}");

    /** @param field what to call the id if it is refused */
    public static ConversationId of(String keyId, String id, String field) {
        if (!VALID_ID.matcher(id).matches()) {
            throw FailureKind.BAD_REQUEST.because(
                    field + " must be 1 to 128 ASCII letters, digits or any of _ - . : @");
        }
        return new ConversationId(keyId, id);
    }
}
