package io.drover.dialect.responses;

import io.drover.common.CallFailure;
import io.drover.dialect.Protocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.chat.ChatProtocol;
import io.drover.dialect.codec.Codec;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Protocol} of OpenAI's Responses dialect. Its error body is the same as that of Chat. */
public enum ResponsesProtocol implements Protocol {
    INSTANCE;

    @Override
    public Codec codec() {
        return new ResponsesCodec();
    }

    @Override
    public ReplyScanner newReplyScanner(int choices) {
        return new ResponsesReplyScanner();
    }

    @Override
    public StreamFramer newStreamFramer(String model, boolean altSse) {
        return new ResponsesStreamFramer(model);
    }

    @Override
    public ObjectNode errorBody(CallFailure failure) {
        return ChatProtocol.INSTANCE.errorBody(failure);
    }
}
