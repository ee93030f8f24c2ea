package io.drover.ledger;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.drover.conversation.Usage;
import io.drover.pricing.Rates;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** Records as they are stored: JSON arrays of their components, which is a third of the size that names would make it. */
public final class StoredRecordCodec {
    private static final JsonMapper MAPPER = mapper();
    private static final ObjectWriter CALL_WRITER = MAPPER.writerFor(CallRecord.class);
    private static final ObjectReader CALL_READER = MAPPER.readerFor(CallRecord.class);
    private static final TypeReference<List<AttemptRecord>> ATTEMPTS = new TypeReference<>() {};
    private static final ObjectWriter ATTEMPTS_WRITER = MAPPER.writerFor(ATTEMPTS);
    private static final ObjectReader ATTEMPTS_READER = MAPPER.readerFor(ATTEMPTS);

    private StoredRecordCodec() {}

    public static byte[] of(CallRecord call) {
        return CALL_WRITER.writeValueAsBytes(call);
    }

    /** Empty if it is damaged. */
    public static Optional<CallRecord> call(String json) {
        try {
            return Optional.ofNullable(CALL_READER.readValue(json));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    static String of(List<AttemptRecord> attempts) {
        return ATTEMPTS_WRITER.writeValueAsString(attempts);
    }

    static List<AttemptRecord> attempts(String json) {
        return ATTEMPTS_READER.readValue(json);
    }

    private static JsonMapper mapper() {
        JsonMapper.Builder builder = JsonMapper.builder()
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                // A later release may add elements at the end of any record.
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // A stray null would stop the drain at its line for good.
                .changeDefaultNullHandling(nulls -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));
        for (Class<?> mayBeAbsent : List.of(Long.class, BigDecimal.class, Rates.class)) {
            builder.withConfigOverride(
                    mayBeAbsent, override -> override.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.SET)));
        }
        for (Class<?> type : List.of(
                CallRecord.class,
                CallRecord.Caller.class,
                CallRecord.Route.class,
                AttemptRecord.class,
                Bill.class,
                Usage.class,
                Rates.class)) {
            builder.withConfigOverride(
                    type, override -> override.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)));
        }
        return builder.build();
    }
}
