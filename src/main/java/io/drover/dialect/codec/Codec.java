package io.drover.dialect.codec;

import io.drover.common.BodyForm;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReplyEvent;
import io.drover.dialect.json.Json;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Converts the requests and replies of one dialect to and from the neutral model. */
public interface Codec {
    ObjectNode writeRequest(Conversation conversation, TargetProfile profile);

    ReplyDecoder newReplyDecoder(Consumer<ReplyEvent> sink);

    /** Returns whether the request that is written for this target can hold the caller's cache marks. */
    default boolean takesCacheMarks(TargetProfile profile) {
        return false;
    }

    /** Turns a generation request into a request for its token count. */
    default ObjectNode toTokenCountRequest(ObjectNode request, String model) {
        return request;
    }

    /** Rewrites a request in place if it mixes in another dialect's forms, and returns the form that it had. */
    default BodyForm toStandardForm(ObjectNode request) {
        return BodyForm.STANDARD;
    }

    void readRequest(RequestFieldReader request, ConversationBuilder builder);

    /** Edits a request that stays in this dialect so that it holds no reasoning state that the target would reject. */
    void stripReasoningState(ObjectNode request, TargetProfile profile);

    /** Edits a request that stays in this dialect so that a model which the caller did not name accepts it. */
    void adaptToModel(ObjectNode request, TargetProfile profile);

    ReplyEncoder newReplyEncoder(EncoderContext context);

    default ObjectNode tokenCountReply(long tokens) {
        return Json.object().put("input_tokens", tokens);
    }
}
