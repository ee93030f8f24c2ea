package io.drover.dialect;

import io.drover.dialect.codec.ProviderCodec;

/** The part of a dialect that is needed to call a provider in it. {@link Protocol} adds the part that serves callers. */
public interface ProviderProtocol {
    /**
     * Creates a scanner for one reply.
     *
     * @param choices how many answers the request asked for
     */
    ReplyScanner newReplyScanner(int choices);

    ProviderCodec codec();
}
