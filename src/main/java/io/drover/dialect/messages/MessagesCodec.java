package io.drover.dialect.messages;

import io.drover.conversation.Conversation;
import io.drover.conversation.Knob;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.codec.Audience;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.Draft;
import io.drover.dialect.codec.Fields;
import io.drover.dialect.codec.Fit;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

final class MessagesCodec implements Codec {
    static final Map<String, Knob> KNOBS = Map.of(
            "max_tokens",
            Knob.MAX_OUTPUT,
            "temperature",
            Knob.TEMPERATURE,
            "top_p",
            Knob.TOP_P,
            "top_k",
            Knob.TOP_K,
            "stop_sequences",
            Knob.STOP);

    @Override
    public void read(Fields request, Draft into) {
        MessagesReader.read(request, into);
    }

    @Override
    public ObjectNode write(Conversation conversation, Fit fit) {
        return new MessagesWriter(conversation, fit).request();
    }

    @Override
    public void stripState(ObjectNode request, Fit fit) {
        MessagesFitting.stripState(request, fit);
    }

    @Override
    public void refit(ObjectNode request, Fit fit) {
        MessagesFitting.refit(request, MessagesReader.reasoning(Fields.root(request, false)), fit);
    }

    @Override
    public ReplyDecoder decoder(Consumer<ReplyEvent> out) {
        return new MessagesDecoder(out);
    }

    @Override
    public ReplyEncoder encoder(Audience audience) {
        return new MessagesEncoder(audience);
    }

    @Override
    public ObjectNode asCount(ObjectNode request, String model) {
        return request.retain("model", "messages", "system", "tools", "tool_choice", "thinking", "output_config");
    }
}
