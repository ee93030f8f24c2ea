package io.drover.gateway.call;

/**
 * The size of a stored response's input and output, both of which are input to a call that continues the response.
 *
 * @param exact whether the provider counted the tokens; if it did not, {@code tokens} is only a lower bound
 */
public record StoredResponseSize(long tokens, boolean exact) {

    public static final StoredResponseSize NONE = new StoredResponseSize(0, true);
    public static final StoredResponseSize UNKNOWN = new StoredResponseSize(0, false);
}
