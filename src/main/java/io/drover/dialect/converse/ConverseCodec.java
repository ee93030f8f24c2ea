package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.ProviderCodec;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.TargetProfile;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Writes Converse requests from the neutral model, and decodes Converse replies into it. */
final class ConverseCodec implements ProviderCodec {
    @Override
    public ObjectNode writeRequest(Conversation conversation, TargetProfile profile) {
        return new ConverseRequestWriter(conversation, profile).write();
    }

    @Override
    public ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink) {
        return new ConverseReplyDecoder(sink);
    }

    @Override
    public boolean takesCacheMarks(TargetProfile profile) {
        return profile.capabilities().converseFamilyOf(profile.model()).has(ConverseFamily.Feature.CACHE_AFTER_TEXT);
    }
}
