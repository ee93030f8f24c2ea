package io.drover.dialect.codec;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.Json;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Reads one dialect into the neutral model, and writes it from there. */
public interface Codec {
    void read(RequestFieldReader request, ConversationBuilder into);

    ObjectNode write(Conversation conversation, TargetProfile profile);

    /** Edits a request that stays in this dialect, so that it holds no reasoning state that the target would refuse. */
    void stripState(ObjectNode request, TargetProfile profile);

    /** Edits a request that stays in this dialect, so that a model which the caller did not name takes it. */
    void refit(ObjectNode request, TargetProfile profile);

    ReplyDecoder decoder(Consumer<ReplyEvent> out);

    ReplyEncoder encoder(EncoderContext context);

    /** Turns a request for an answer into one for its token count. */
    default ObjectNode asCount(ObjectNode request, String model) {
        return request;
    }

    default ObjectNode countReply(long tokens) {
        return Json.object().put("input_tokens", tokens);
    }
}
