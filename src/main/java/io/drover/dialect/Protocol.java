package io.drover.dialect;

import io.drover.common.CallFailure;
import io.drover.dialect.codec.Codec;
import tools.jackson.databind.node.ObjectNode;

/** What Drover knows of one dialect. */
public interface Protocol {
    /** @param choices how many answers the request asked for */
    ReplyScanner newReplyScanner(int choices);

    /** @param altSse whether the caller's query has {@code alt=sse} */
    StreamFramer newStreamFramer(String model, boolean altSse);

    Codec codec();

    /** The envelope that makes this dialect's SDKs raise the right exception. */
    ObjectNode errorBody(CallFailure failure);
}
