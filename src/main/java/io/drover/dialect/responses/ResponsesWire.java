package io.drover.dialect.responses;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.StreamFramer;
import io.drover.dialect.Wire;
import io.drover.dialect.codec.Codec;
import tools.jackson.databind.node.ObjectNode;

public enum ResponsesWire implements Wire {
    INSTANCE;

    @Override
    public Codec codec() {
        return new ResponsesCodec();
    }

    @Override
    public ReplyWatch watch(int choices) {
        return new ResponsesWatch();
    }

    @Override
    public StreamFramer framer(String model, boolean altSse) {
        return new ResponsesFramer(model);
    }

    @Override
    public ObjectNode error(CallFailure failure) {
        return Wire.of(Dialect.CHAT).error(failure);
    }
}
