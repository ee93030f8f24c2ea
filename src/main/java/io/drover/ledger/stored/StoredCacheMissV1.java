package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.drover.ledger.CacheMiss;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Version 1 of the stored form of a {@link CacheMiss}. The order of the components is the format. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredCacheMissV1(String cause, @Nullable BigDecimal wastedUsd) {

    static @Nullable StoredCacheMissV1 from(@Nullable CacheMiss miss) {
        return miss == null ? null : new StoredCacheMissV1(miss.cause(), miss.wastedUsd());
    }

    static void write(@Nullable StoredCacheMissV1 miss, JsonGenerator json) {
        if (miss == null) {
            json.writeNull();
        } else {
            json.writeStartArray()
                    .writeString(miss.cause)
                    .writeNumber(miss.wastedUsd)
                    .writeEndArray();
        }
    }

    CacheMiss toDomain() {
        return new CacheMiss(cause, wastedUsd);
    }
}
