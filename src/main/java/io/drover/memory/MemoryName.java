package io.drover.memory;

import io.drover.conversation.Failure;
import java.util.regex.Pattern;

/** Names one stored conversation. Another key's id of the same spelling names another. */
public record MemoryName(String keyId, String id) {
    private static final Pattern ID = Pattern.compile("[\\w.:@-]{1,128}");

    /** @param field what to call the id if it is refused */
    public static MemoryName of(String keyId, String id, String field) {
        if (!ID.matcher(id).matches()) {
            throw Failure.BAD_REQUEST.because(field + " must be 1 to 128 ASCII letters, digits or any of _ - . : @");
        }
        return new MemoryName(keyId, id);
    }
}
