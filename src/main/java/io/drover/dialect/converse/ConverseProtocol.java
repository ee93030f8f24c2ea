package io.drover.dialect.converse;

import io.drover.common.CallFailure;
import io.drover.dialect.Protocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.eventstream.BedrockExceptions;
import io.drover.dialect.eventstream.EventStreamFramer;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Protocol} of Bedrock's Converse dialect. */
public enum ConverseProtocol implements Protocol {
    INSTANCE;

    @Override
    public Codec codec() {
        return new ConverseCodec();
    }

    @Override
    public ReplyScanner newReplyScanner(int choices) {
        return new ConverseReplyScanner();
    }

    @Override
    public StreamFramer newStreamFramer(String model, boolean altSse) {
        return EventStreamFramer.CONVERSE;
    }

    @Override
    public ObjectNode errorBody(CallFailure failure) {
        return BedrockExceptions.bodyOf(failure);
    }
}
