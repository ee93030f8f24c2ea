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

final class MessagesCodec implements Codec {
    static final Map<String, TuningParameter> KNOBS = Map.of(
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
    public void read(RequestFieldReader request, ConversationBuilder into) {
        MessagesRequestReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, TargetProfile profile) {
        return new MessagesRequestWriter(conversation, profile).request();
    }

    @Override
    public void stripState(ObjectNode request, TargetProfile profile) {
        MessagesRequestAdjuster.stripState(request, profile);
    }

    @Override
    public void refit(ObjectNode request, TargetProfile profile) {
        MessagesRequestAdjuster.refit(
                request, MessagesRequestReader.reasoning(RequestFieldReader.root(request, false)), profile);
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new MessagesReplyDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(EncoderContext context) {
        return new MessagesReplyEncoder(context);
    }

    @Override
    public ObjectNode asCount(ObjectNode request, String model) {
        return request.retain("model", "messages", "system", "tools", "tool_choice", "thinking", "output_config");
    }
}
