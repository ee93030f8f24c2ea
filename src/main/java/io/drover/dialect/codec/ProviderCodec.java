package io.drover.dialect.codec;

import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The half of a {@link Codec} that faces a provider: it writes requests and decodes replies. */
public interface ProviderCodec {
    ObjectNode writeRequest(Conversation conversation, TargetProfile profile);

    ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink);

    /** Returns whether the request that is written for this target can hold a Messages caller's cache marks. */
    default boolean takesCacheMarks(TargetProfile profile) {
        return false;
    }

    /** Turns a generation request into a request for its token count. */
    default ObjectNode toTokenCountRequest(ObjectNode request, String model) {
        return request;
    }
}
