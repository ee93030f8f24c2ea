package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.CallRecord;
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

/**
 * Converts calls and attempts to and from their stored JSON. Only the stored records of this package are serialised, so a
 * change to a domain record cannot change the format.
 */
public final class StoredRecordCodec {
    private static final JsonMapper MAPPER = createMapper();
    private static final ObjectWriter CALL_WRITER = MAPPER.writerFor(StoredCallV1.class);
    private static final ObjectReader CALL_READER = MAPPER.readerFor(StoredCallV1.class);
    private static final TypeReference<List<StoredAttemptV1>> ATTEMPT_LIST = new TypeReference<>() {};
    private static final ObjectWriter ATTEMPTS_WRITER = MAPPER.writerFor(ATTEMPT_LIST);
    private static final ObjectReader ATTEMPTS_READER = MAPPER.readerFor(ATTEMPT_LIST);

    private StoredRecordCodec() {}

    public static byte[] encodeCall(CallRecord call) {
        return CALL_WRITER.writeValueAsBytes(StoredCallV1.from(call));
    }

    /** Returns empty if the text is damaged. */
    public static Optional<CallRecord> decodeCall(String json) {
        try {
            return Optional.ofNullable(CALL_READER.<StoredCallV1>readValue(json)).map(StoredCallV1::toDomain);
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    public static String encodeAttempts(List<AttemptRecord> attempts) {
        return ATTEMPTS_WRITER.writeValueAsString(StoredAttemptV1.fromAll(attempts));
    }

    public static List<AttemptRecord> decodeAttempts(String json) {
        return StoredAttemptV1.allToDomain(ATTEMPTS_READER.readValue(json));
    }

    private static JsonMapper createMapper() {
        JsonMapper.Builder builder = JsonMapper.builder()
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                // A later release may add elements at the end of any record.
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // An unexpected null counts as damage. If it were accepted, every import of its entry would fail.
                .changeDefaultNullHandling(nulls -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));
        for (Class<?> nullableType : List.of(Long.class, BigDecimal.class, StoredBillV1.StoredRates.class)) {
            builder.withConfigOverride(
                    nullableType, override -> override.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.SET)));
        }
        return builder.build();
    }
}
