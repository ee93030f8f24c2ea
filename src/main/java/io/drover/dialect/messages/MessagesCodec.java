package io.drover.dialect.messages;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Converts between Anthropic's Messages dialect and the neutral model, and adapts Messages requests to a target. */
final class MessagesCodec implements Codec {
    static final Map<String, TuningParameter> TUNING_PARAMETERS = Map.of(
            "max_tokens",
            TuningParameter.MAX_OUTPUT,
            "temperature",
            TuningParameter.TEMPERATURE,
            "top_p",
            TuningParameter.TOP_P,
            "top_k",
            TuningParameter.TOP_K,
            "stop_sequences",
            TuningParameter.STOP);

    @Override
    public void readRequest(RequestFieldReader request, ConversationBuilder builder) {
        MessagesRequestReader.read(request, builder);
    }

    @Override
    public ObjectNode writeRequest(Conversation conversation, TargetProfile profile) {
        return new MessagesRequestWriter(conversation, profile).write();
    }

    @Override
    public void stripReasoningState(ObjectNode request, TargetProfile profile) {
        MessagesRequestAdjuster.stripReasoningState(request, profile);
    }

    @Override
    public void adaptToModel(ObjectNode request, TargetProfile profile) {
        MessagesRequestAdjuster.adaptToModel(
                request, MessagesRequestReader.readReasoning(RequestFieldReader.root(request, false)), profile);
    }

    @Override
    public ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink) {
        return new MessagesReplyDecoder(sink);
    }

    @Override
    public ReplyEncoder newReplyEncoder(EncoderContext context) {
        return new MessagesReplyEncoder(context);
    }

    @Override
    public ObjectNode toTokenCountRequest(ObjectNode request, String model) {
        return request.retain("model", "messages", "system", "tools", "tool_choice", "thinking", "output_config");
    }

    @Override
    public boolean takesCacheMarks(TargetProfile profile) {
        return true;
    }
}
