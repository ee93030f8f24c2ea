package io.drover.routing;

/**
 * The input and output of a stored response, all of which are input to the call that continues it.
 *
 * @param counted whether the provider counted the tokens; if not, there may be any number more
 */
public record StoredSize(long tokens, boolean counted) {

    public static final StoredSize NONE = new StoredSize(0, true);
    public static final StoredSize UNKNOWN = new StoredSize(0, false);
}
