package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.drover.conversation.Usage;
import io.drover.ledger.Bill;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Version 1 of the stored form of a {@link Bill}. The order of the components is the format. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredBillV1(
        StoredUsage usage,
        @Nullable BigDecimal usd,
        boolean estimated,
        boolean derivedRate,
        @Nullable StoredRates rates) {

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record StoredUsage(long input, long output, long cacheRead, long cacheWrite, long cacheWriteLong) {
        static StoredUsage from(Usage usage) {
            return new StoredUsage(
                    usage.input(), usage.output(), usage.cacheRead(), usage.cacheWrite(), usage.cacheWriteLong());
        }

        void writeTo(JsonGenerator json) {
            json.writeStartArray()
                    .writeNumber(input)
                    .writeNumber(output)
                    .writeNumber(cacheRead)
                    .writeNumber(cacheWrite)
                    .writeNumber(cacheWriteLong)
                    .writeEndArray();
        }

        Usage toDomain() {
            return new Usage(input, output, cacheRead, cacheWrite, cacheWriteLong);
        }
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record StoredRates(
            BigDecimal input,
            @Nullable BigDecimal output,
            @Nullable BigDecimal cacheRead,
            @Nullable BigDecimal cacheWrite,
            @Nullable BigDecimal cacheWriteLong) {

        static StoredRates from(TokenRates rates) {
            return new StoredRates(
                    rates.input(), rates.output(), rates.cacheRead(), rates.cacheWrite(), rates.cacheWrite1h());
        }

        void writeTo(JsonGenerator json) {
            json.writeStartArray()
                    .writeNumber(input)
                    .writeNumber(output)
                    .writeNumber(cacheRead)
                    .writeNumber(cacheWrite)
                    .writeNumber(cacheWriteLong)
                    .writeEndArray();
        }

        TokenRates toDomain() {
            return TokenRates.ofText(input, output, cacheRead, cacheWrite, cacheWriteLong);
        }
    }

    static StoredBillV1 from(Bill bill) {
        return new StoredBillV1(
                StoredUsage.from(bill.usage()),
                bill.usd(),
                bill.estimated(),
                bill.derivedRate(),
                bill.rates() == null ? null : StoredRates.from(bill.rates()));
    }

    void writeTo(JsonGenerator json) {
        json.writeStartArray();
        usage.writeTo(json);
        json.writeNumber(usd).writeBoolean(estimated).writeBoolean(derivedRate);
        if (rates == null) {
            json.writeNull();
        } else {
            rates.writeTo(json);
        }
        json.writeEndArray();
    }

    Bill toDomain() {
        return new Bill(usage.toDomain(), usd, estimated, derivedRate, rates == null ? null : rates.toDomain());
    }
}
