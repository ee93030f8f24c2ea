package io.drover.gateway.operation;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.conversation.Quantity;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.media.MediaRequest;
import io.drover.dialect.media.MediaUsage;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptMeter;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.StorableText;
import io.drover.ledger.Bill;
import io.drover.ledger.BillCalculator;
import io.drover.model.Deployment;
import io.drover.pricing.Price;
import io.drover.routing.UpstreamModelNameLookup;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Meters an attempt that may be priced in a unit of its own. What the reply does not report is taken from the request. */
final class MediaMeter implements AttemptMeter {

    private final Call call;
    private final Deployment deployment;
    private final ReplyScanner scanner;
    private final MediaUsage likely;
    private final MediaUsage max;

    /** @throws CallFailure if the request names other models, which only the meter for conversations can check and price */
    MediaMeter(Attempt attempt, ReplyScanner scanner, MediaRequest request) {
        if (!attempt.request().summary().extraModels().isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("A request on this route may name only one model.");
        }
        this.call = attempt.call();
        this.deployment = attempt.target().deployment();
        this.scanner = scanner;
        this.likely = request.likelyUsage();
        this.max = request.maxUsage();
    }

    @Override
    public ReplyScanner scanner() {
        return scanner;
    }

    @Override
    public BigDecimal worstCaseUsd(Map<String, String> sentHeaders) {
        return BillCalculator.worstCaseUsd(max.tokens(), max.details(), deployment, call.startedAt());
    }

    @Override
    public Bill estimate() {
        return billFromRequest(UsageDetails.NONE, false);
    }

    @Override
    public Bill bill(boolean complete) {
        UsageDetails details = scanner.usageDetails();
        Usage tokens = scanner.reportedUsage().orElse(Usage.NONE);
        Price price = deployment.metadata().price();
        if (details.reportedUsd() != null && complete && (price == null || !price.configured())) {
            return BillCalculator.reportedBillOf(tokens, details.reportedUsd(), false);
        }
        List<Bill> parts = new ArrayList<>();
        parts.add(
                tokens.equals(Usage.NONE)
                        ? billFromRequest(details, complete)
                        : billOf(tokens, details.withQuantity(quantityOf(details, complete)), false));
        scanner.extraUsage().forEach(run -> parts.add(billOfOtherModel(run)));
        return parts.size() == 1 ? parts.get(0) : Bill.sum(parts, part -> part);
    }

    private Bill billFromRequest(UsageDetails reported, boolean complete) {
        return billOf(
                likely.tokens(), reported.withMedia(likely.media()).withQuantity(quantityOf(reported, complete)), true);
    }

    /** What a provider charges for a reply that was cut short is not known, so all that was asked for is the estimate. */
    private Quantity quantityOf(UsageDetails reported, boolean complete) {
        Quantity counted = reported.quantity();
        Quantity asked = likely.quantity();
        // A reply that says why it ended has all that the provider made, even if the call then failed.
        if (complete || !scanner.finishReason().isEmpty()) {
            return requireNonNullElse(counted, asked);
        }
        return Quantity.estimate(asked.unit(), Math.max(asked.count(), counted == null ? 0 : counted.count()));
    }

    /** A model with no known price is billed at that of the request's own model. */
    private Bill billOfOtherModel(ModelUsage run) {
        Optional<Deployment> priced = new UpstreamModelNameLookup(call.snapshot(), deployment.provider())
                .deploymentOf(run.model())
                .filter(found -> found.metadata().isPricedFor(Operation.GENERATE));
        // An image model may have no rate for any output but images.
        UsageDetails details = priced.isPresent()
                ? UsageDetails.NONE
                : UsageDetails.NONE.withMedia(
                        new UsageDetails.MediaTokens(0, 0, 0, run.usage().output()));
        Bill bill = BillCalculator.billOf(run.usage(), details, false, priced.orElse(deployment), call.startedAt());
        // An unknown fee must not make the whole bill unknown.
        return new Bill(bill.usage(), usdOf(bill), bill.estimated(), bill.derivedRate(), bill.rates(), bill.charges())
                .forModel(StorableText.of(run.model()), priced.isEmpty());
    }

    private Bill billOf(Usage tokens, UsageDetails details, boolean estimated) {
        return BillCalculator.billOf(tokens, details, estimated, deployment, call.startedAt());
    }

    private static BigDecimal usdOf(Bill bill) {
        return requireNonNullElse(bill.usd(), BigDecimal.ZERO);
    }
}
