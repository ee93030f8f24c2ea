package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Converts between Bedrock's Converse dialect and the neutral model, and adapts Converse requests to a target. */
final class ConverseCodec implements Codec {
    @Override
    public void readRequest(RequestFieldReader request, ConversationBuilder builder) {
        new ConverseRequestReader(builder).read(request);
    }

    @Override
    public void stripReasoningState(ObjectNode request, TargetProfile profile) {
        new ConverseRequestAdjuster(request, profile).stripReasoningState();
    }

    @Override
    public void adaptToModel(ObjectNode request, TargetProfile profile) {
        new ConverseRequestAdjuster(request, profile).adaptToModel();
    }

    @Override
    public ReplyEncoder newReplyEncoder(EncoderContext context) {
        return new ConverseReplyEncoder(context);
    }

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
