package io.drover.gateway.call;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/** Reads the request headers in which a caller names the end user and the tags of its call. */
public final class AttributionHeaders {
    public static final String USER = "x-drover-user";
    public static final String TAGS = "x-drover-tags";

    private static final int MAX_USER_LENGTH = 200;
    private static final int MAX_TAGS = 16;
    private static final int MAX_TAG_LENGTH = 64;

    private final HttpHeaders headers;

    public AttributionHeaders(HttpHeaders headers) {
        this.headers = headers;
    }

    /** Refuses what is too long to record, because a name that was cut short could be charged to someone else. */
    public void requireWithinLimits() {
        if (textOf(USER).length() > MAX_USER_LENGTH) {
            throw FailureKind.BAD_REQUEST.because(USER + " may be " + MAX_USER_LENGTH + " characters long at most.");
        }
        if (!isWithinLimits(givenTags())) {
            throw FailureKind.BAD_REQUEST.because(
                    "%s may have at most %d tags, joined by commas, of at most %d characters each."
                            .formatted(TAGS, MAX_TAGS, MAX_TAG_LENGTH));
        }
    }

    /**
     * Returns the end user, or an empty string if the call names none.
     *
     * @param otherHeaders the headers that may name the end user if Drover's own does not
     * @param inBody the end user of the request's body, which is used if no header names one
     */
    public String userOr(List<String> otherHeaders, @Nullable String inBody) {
        String user = textOf(USER);
        for (String name : otherHeaders) {
            user = user.isEmpty() ? textOf(name) : user;
        }
        user = user.isEmpty() && inBody != null ? inBody.strip() : user;
        return user.isEmpty() ? user : StorableText.of(user).strip();
    }

    /** Returns the call's own tags. A call that is refused for its tags has none. */
    public List<String> tags() {
        List<String> given = givenTags();
        return !given.isEmpty() && isWithinLimits(given)
                ? given.stream().map(StorableText::of).toList()
                : List.of();
    }

    private List<String> givenTags() {
        List<String> lines = headers.get(TAGS);
        return lines == null
                ? List.of()
                : Stream.of(StringUtils.tokenizeToStringArray(decode(String.join(",", lines)), ","))
                        .distinct()
                        .toList();
    }

    private static boolean isWithinLimits(List<String> tags) {
        return tags.isEmpty()
                || (tags.size() <= MAX_TAGS && tags.stream().allMatch(tag -> tag.length() <= MAX_TAG_LENGTH));
    }

    private String textOf(String name) {
        String value = headers.getFirst(name);
        return value == null ? "" : decode(value).strip();
    }

    /** A header arrives as Latin-1, but most clients send UTF-8. A name must read as it would in the body. */
    private static String decode(String value) {
        String asUtf8 = new String(value.getBytes(ISO_8859_1), UTF_8);
        return new String(asUtf8.getBytes(UTF_8), ISO_8859_1).equals(value) ? asUtf8 : value;
    }
}
