package io.drover.routing;

/**
 * The size of a stored response's input and output, both of which are input to a call that continues the response.
 *
 * @param counted whether the provider counted the tokens; if it did not, {@code tokens} is only a lower bound
 */
public record StoredSize(long tokens, boolean counted) {

    public static final StoredSize NONE = new StoredSize(0, true);
    public static final StoredSize UNKNOWN = new StoredSize(0, false);
}
