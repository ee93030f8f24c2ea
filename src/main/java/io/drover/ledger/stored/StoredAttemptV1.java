package io.drover.ledger.stored;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.ProviderReply;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Version 1 of the stored form of an {@link AttemptRecord}. The order of the components is the format.
 *
 * @param reply null in a record of an earlier release, which ends before it
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredAttemptV1(
        String model,
        String provider,
        String providerKey,
        String outcome,
        long startMs,
        long latencyMs,
        StoredBillV1 bill,
        @JsonSetter(nulls = Nulls.SET) @Nullable StoredProviderReplyV1 reply) {

    static List<StoredAttemptV1> fromAll(List<AttemptRecord> attempts) {
        List<StoredAttemptV1> stored = new ArrayList<>(attempts.size());
        for (AttemptRecord attempt : attempts) {
            stored.add(from(attempt));
        }
        return stored;
    }

    static void writeAll(List<StoredAttemptV1> attempts, JsonGenerator json) {
        json.writeStartArray();
        for (StoredAttemptV1 attempt : attempts) {
            attempt.writeTo(json);
        }
        json.writeEndArray();
    }

    static List<AttemptRecord> allToDomain(List<StoredAttemptV1> stored) {
        List<AttemptRecord> attempts = new ArrayList<>(stored.size());
        for (StoredAttemptV1 attempt : stored) {
            attempts.add(attempt.toDomain());
        }
        return attempts;
    }

    private static StoredAttemptV1 from(AttemptRecord attempt) {
        return new StoredAttemptV1(
                attempt.model(),
                attempt.provider(),
                attempt.providerKey(),
                attempt.outcome(),
                attempt.startMs(),
                attempt.latencyMs(),
                StoredBillV1.from(attempt.bill()),
                StoredProviderReplyV1.from(attempt.reply()));
    }

    private void writeTo(JsonGenerator json) {
        json.writeStartArray()
                .writeString(model)
                .writeString(provider)
                .writeString(providerKey)
                .writeString(outcome)
                .writeNumber(startMs)
                .writeNumber(latencyMs);
        bill.writeTo(json);
        requireNonNull(reply).writeTo(json);
        json.writeEndArray();
    }

    private AttemptRecord toDomain() {
        return new AttemptRecord(
                model,
                provider,
                providerKey,
                outcome,
                startMs,
                latencyMs,
                bill.toDomain(),
                reply == null ? ProviderReply.NONE : reply.toDomain());
    }
}
