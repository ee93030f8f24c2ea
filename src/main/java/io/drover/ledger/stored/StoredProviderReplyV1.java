package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.drover.ledger.ProviderReply;
import tools.jackson.core.JsonGenerator;

/** Version 1 of the stored form of a {@link ProviderReply}. The order of the components is the format. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredProviderReplyV1(int status, String requestId, String finishReason, String message) {

    static StoredProviderReplyV1 from(ProviderReply reply) {
        return new StoredProviderReplyV1(reply.status(), reply.requestId(), reply.finishReason(), reply.message());
    }

    void writeTo(JsonGenerator json) {
        json.writeStartArray()
                .writeNumber(status)
                .writeString(requestId)
                .writeString(finishReason)
                .writeString(message)
                .writeEndArray();
    }

    ProviderReply toDomain() {
        return new ProviderReply(status, requestId, finishReason, message);
    }
}
