package io.drover.dialect.converse;

import io.drover.dialect.ProviderProtocol;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.codec.ProviderCodec;

/** The {@link ProviderProtocol} of Bedrock's Converse dialect. */
public enum ConverseProtocol implements ProviderProtocol {
    INSTANCE;

    @Override
    public ProviderCodec codec() {
        return new ConverseCodec();
    }

    @Override
    public ReplyScanner newReplyScanner(int choices) {
        return new ConverseReplyScanner();
    }
}
