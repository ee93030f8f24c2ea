package io.drover.ledger.stored;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.drover.conversation.Usage;
import io.drover.ledger.Bill;
import io.drover.ledger.BillCalculator;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Version 1 of the stored form of a {@link Bill}. The order of the components is the format.
 *
 * @param charges null in a record of an earlier release, which ends before it
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredBillV1(
        StoredUsage usage,
        @Nullable BigDecimal usd,
        boolean estimated,
        boolean derivedRate,
        @JsonProperty(required = true) @Nullable StoredRates rates,
        @JsonSetter(nulls = Nulls.SET) @Nullable List<StoredChargeV1> charges) {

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
            @JsonProperty(required = true) @Nullable BigDecimal cacheWriteLong) {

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
                bill.rates() == null ? null : StoredRates.from(bill.rates()),
                StoredChargeV1.fromAll(bill.charges()));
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
        json.writeStartArray();
        for (StoredChargeV1 charge : requireNonNull(charges)) {
            charge.writeTo(json);
        }
        json.writeEndArray();
        json.writeEndArray();
    }

    Bill toDomain() {
        Usage counts = usage.toDomain();
        TokenRates applied = rates == null ? null : rates.toDomain();
        return new Bill(
                counts,
                usd,
                estimated,
                derivedRate,
                applied,
                charges == null
                        ? BillCalculator.chargesOf(counts, applied, usd)
                        : charges.stream().map(StoredChargeV1::toDomain).toList());
    }
}
