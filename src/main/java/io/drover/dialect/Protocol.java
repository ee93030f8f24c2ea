package io.drover.dialect;

import io.drover.common.CallFailure;
import io.drover.dialect.codec.Codec;
import tools.jackson.databind.node.ObjectNode;

/** The entry point to one dialect: it supplies the dialect's reply scanner, stream framer, codec and error body. */
public interface Protocol {
    /**
     * Creates a scanner for one reply.
     *
     * @param choices how many answers the request asked for
     */
    ReplyScanner newReplyScanner(int choices);

    /**
     * Creates a framer for one caller's stream.
     *
     * @param altSse whether the caller's query has {@code alt=sse}
     */
    StreamFramer newStreamFramer(String model, boolean altSse);

    Codec codec();

    /** Returns the error body that makes this dialect's SDKs raise the right exception. */
    ObjectNode errorBody(CallFailure failure);
}
