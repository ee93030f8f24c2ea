package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.drover.ledger.Charge;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Version 1 of the stored form of a {@link Charge}. The order of the components is the format. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredChargeV1(
        String item,
        long quantity,
        @Nullable BigDecimal rate,
        @Nullable BigDecimal usd,
        String tier,
        String model) {

    static List<StoredChargeV1> fromAll(List<Charge> charges) {
        List<StoredChargeV1> stored = new ArrayList<>(charges.size());
        for (Charge charge : charges) {
            stored.add(new StoredChargeV1(
                    charge.item(), charge.quantity(), charge.rate(), charge.usd(), charge.tier(), charge.model()));
        }
        return stored;
    }

    void writeTo(JsonGenerator json) {
        json.writeStartArray()
                .writeString(item)
                .writeNumber(quantity)
                .writeNumber(rate)
                .writeNumber(usd)
                .writeString(tier)
                .writeString(model)
                .writeEndArray();
    }

    Charge toDomain() {
        return new Charge(item, quantity, rate, usd, tier, model);
    }
}
