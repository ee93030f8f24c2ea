package io.drover.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.Ids;
import io.drover.conversation.Quantity;
import io.drover.conversation.ServiceTier;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Bill;
import io.drover.ledger.BillCalculator;
import io.drover.ledger.CallRecord;
import io.drover.ledger.Charge;
import io.drover.ledger.ProviderReply;
import io.drover.ledger.stored.StoredRecordCodec;
import io.drover.model.ModelCatalog;
import io.drover.pricing.Price;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up what a job's replies cost, for each of its models. Its size does not grow with the number of replies. */
public final class JobBill {

    private record ChargeKind(String item, @Nullable BigDecimal rate, String tier, String model, boolean priced) {}

    private final Job job;
    private final Map<JobTerms.Part, Bill> bills = new LinkedHashMap<>();
    private final Set<ServiceTier> tiers;
    private long replies;

    public JobBill(Job job) {
        this.job = job;
        this.tiers = job.kind() == JobKind.BACKGROUND_RESPONSE ? Set.of() : Set.of(ServiceTier.BATCH);
        job.terms().parts().forEach(part -> bills.put(part, Bill.NOTHING));
    }

    public long replies() {
        return replies;
    }

    public Bill total() {
        return Bill.sum(List.copyOf(bills.values()), bill -> bill);
    }

    /** Adds one reply at its own rates, since a long context or a fee holds for that reply alone. */
    public void addReply(ReplyScanner reply) {
        replies++;
        JobTerms.Part part =
                partNamed(reply.model()).orElseGet(() -> job.terms().parts().get(0));
        Optional<Usage> reported = reply.reportedUsage().filter(usage -> !usage.equals(Usage.NONE));
        Usage usage = reported.orElseGet(
                () -> Usage.of(part.inputTokens() / part.requests(), reply.estimatedOutputTokens(0)));
        add(part, billOf(part, new ModelUsage(reply.model(), usage, reported.isEmpty()), reply.usageDetails()));
        for (ModelUsage other : reply.extraUsage()) {
            add(part, billOf(part, other, UsageDetails.NONE));
        }
    }

    /** Adds an estimate of the input of requests whose replies cannot be read, as for a call that was interrupted. */
    public void addUnread(long requests) {
        for (JobTerms.Part part : job.terms().parts()) {
            double share = (double) requests / job.terms().requests();
            Quantity images = job.terms().makesImages()
                    ? Quantity.estimate(Quantity.Unit.IMAGE, (long) Math.ceil(part.requests() * share))
                    : null;
            addEstimate(part, Usage.of((long) Math.ceil(part.inputTokens() * share), 0), images);
        }
    }

    /** Adds the tokens of all replies together. It is an estimate, because no reply's own length or fees are known. */
    public void addSum(Usage usage) {
        addEstimate(job.terms().parts().get(0), usage, null);
    }

    /**
     * Returns the ledger's records, of which there is one for each model.
     *
     * @param status the provider's word for how the job ended
     */
    public List<CallRecord> toRecords(String status, Instant now) {
        ProviderReply reply = new ProviderReply(200, requireNonNullElse(job.providerId(), ""), status, "");
        List<CallRecord> records = new ArrayList<>();
        bills.forEach((part, bill) -> {
            CallRecord call = StoredRecordCodec.decodeCall(part.call()).orElseThrow();
            AttemptRecord attempt = call.attempts().get(0);
            records.add(new CallRecord(
                    Ids.next(CallRecord.ID_PREFIX, now),
                    now.toEpochMilli(),
                    call.caller(),
                    call.route(),
                    call.status(),
                    call.outcome(),
                    0,
                    null,
                    List.of(new AttemptRecord(
                            attempt.model(),
                            attempt.provider(),
                            attempt.providerKey(),
                            CallRecord.OK,
                            0,
                            0,
                            bill,
                            reply)),
                    call.requestedModel(),
                    "",
                    List.of(),
                    null,
                    call.attribution(),
                    records.isEmpty() ? call.guardrails() : List.of(),
                    ""));
        });
        return records;
    }

    private void addEstimate(JobTerms.Part part, Usage usage, @Nullable Quantity quantity) {
        Price price = part.price() == null ? null : part.price().withoutLongContext();
        add(part, priced(usage, UsageDetails.NONE.withQuantity(quantity), true, price));
    }

    /** Providers often answer with a dated name for the model that was asked for. */
    private Optional<JobTerms.Part> partNamed(String name) {
        List<JobTerms.Part> parts = job.terms().parts();
        return parts.stream()
                .filter(part -> part.upstreamModel().equals(name))
                .findFirst()
                .or(() -> parts.stream()
                        .filter(part -> ModelCatalog.isSameModel(part.upstreamModel(), name))
                        .findFirst());
    }

    /** A model that a request names in a tool or as a fallback has its own price. Any other takes the part's. */
    private Bill billOf(JobTerms.Part part, ModelUsage run, UsageDetails details) {
        return job.terms().otherPrices().entrySet().stream()
                .filter(other -> ModelCatalog.isSameModel(other.getKey(), run.model())
                        && !ModelCatalog.isSameModel(part.upstreamModel(), run.model()))
                .findFirst()
                .map(other -> priced(run.usage(), details, run.estimated(), other.getValue())
                        .forModel(other.getKey(), false))
                .orElseGet(() -> priced(run.usage(), details, run.estimated(), part.price()));
    }

    private Bill priced(Usage usage, UsageDetails details, boolean estimated, @Nullable Price price) {
        Set<ServiceTier> all = EnumSet.noneOf(ServiceTier.class);
        all.addAll(details.tiers());
        all.addAll(tiers);
        return BillCalculator.billOf(
                usage,
                new UsageDetails(details.media(), all, details.toolUses(), null, details.quantity()),
                estimated,
                price,
                job.terms().cacheRatios(),
                job.createdAt());
    }

    private void add(JobTerms.Part part, Bill bill) {
        Bill before = requireNonNull(bills.get(part));
        Bill sum = Bill.sum(List.of(before, bill), each -> each);
        // One reply with an unknown cost must not make the cost of all the others unknown.
        BigDecimal usd = part.price() != null && bill.usd() == null ? before.usd() : sum.usd();
        Map<ChargeKind, Charge> charges = new LinkedHashMap<>();
        for (Charge charge : sum.charges()) {
            charges.merge(
                    new ChargeKind(charge.item(), charge.rate(), charge.tier(), charge.model(), charge.usd() != null),
                    charge,
                    JobBill::plus);
        }
        bills.put(
                part,
                new Bill(sum.usage(), usd, sum.estimated(), sum.derivedRate(), null, List.copyOf(charges.values())));
    }

    private static Charge plus(Charge first, Charge second) {
        BigDecimal usd = first.usd() == null ? null : first.usd().add(requireNonNull(second.usd()));
        return new Charge(
                first.item(), first.quantity() + second.quantity(), first.rate(), usd, first.tier(), first.model());
    }
}
