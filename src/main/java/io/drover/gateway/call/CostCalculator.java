package io.drover.gateway.call;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.ChatHabit;
import io.drover.common.Operation;
import io.drover.conversation.Modality;
import io.drover.conversation.ServiceTier;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.scan.OutputLimit;
import io.drover.dialect.scan.RequestSummary;
import io.drover.dialect.scan.SecondaryModel;
import io.drover.ledger.Bill;
import io.drover.ledger.BillCalculator;
import io.drover.model.Deployment;
import io.drover.model.ModelCatalog;
import io.drover.model.ModelMetadata;
import io.drover.pricing.Price;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Calculates the worst-case cost of one request to one deployment, and the actual cost of its reply. */
public final class CostCalculator {

    /** A model that the request names beside its own, with the deployment that gives its price and its limits. */
    public record Extra(SecondaryModel model, Deployment deployment) {}

    private static final int UNKNOWN_OUTPUT_CAP = 32_768;
    private static final int UNKNOWN_CONTEXT_WINDOW = 1_000_000;

    /** Providers add instructions of their own to a request that has tools. */
    private static final int MAX_TOOL_INSTRUCTION_TOKENS = 1000;

    private final RequestSummary request;
    private final Operation operation;
    private final Deployment deployment;
    private final List<Extra> extras;
    private final StoredResponseSize history;
    private final Function<String, Optional<Deployment>> deploymentByName;
    private final Instant pricedAt;

    /**
     * @param request the summary of the request as it is sent to the provider
     * @param history the size of the stored response that the request continues
     * @param deploymentByName finds the deployment of a model that the reply names, by the provider's name for it
     */
    public CostCalculator(
            RequestSummary request,
            Operation operation,
            Deployment deployment,
            List<Extra> extras,
            StoredResponseSize history,
            Function<String, Optional<Deployment>> deploymentByName,
            Instant pricedAt) {
        this.request = request;
        this.operation = operation;
        this.deployment = deployment;
        this.extras = extras;
        this.history = history;
        this.deploymentByName = deploymentByName;
        this.pricedAt = pricedAt;
    }

    /**
     * Returns the most that the request can cost. Every model that the request names must have a price.
     *
     * @param sentHeaders the headers for the provider, which may ask for a tier
     */
    public BigDecimal worstCaseUsd(Map<String, String> sentHeaders) {
        WorstCaseRates rates = new WorstCaseRates(request, sentHeaders, pricedAt);
        long input = maxInputTokens();
        long output = maxOutputTokens();
        BigDecimal usd = rates.costOf(deployment, input, output).add(rates.searchFees(deployment));
        for (Extra extra : extras) {
            boolean isTool = extra.model().role() == SecondaryModel.Role.TOOL;
            long maxOutput = isTool || extra.model().outputCap() > 0
                    ? maxOutputTokens(extra.deployment(), extra.model().outputCap())
                    : maxTokensPerAnswer(extra.deployment());
            // A model that is called as a tool also reads what the request's own model has written so far.
            BigDecimal usdPerUse = rates.costOf(
                    extra.deployment(),
                    isTool ? input + output : input,
                    maxOutput * request.output().choices());
            usd = usd.add(usdPerUse.multiply(BigDecimal.valueOf(extra.model().maxUses())));
        }
        return usd;
    }

    /**
     * Returns whether the provider may state a cost although the model's rates are zero. OpenRouter does so for a hosted
     * tool, and for reading a PDF.
     */
    public boolean mayIncurUnknownFees() {
        return !hasConfiguredPrice()
                && (request.hasHostedTools() || request.modalities().contains(Modality.PDF));
    }

    /** Returns the estimated cost of the input, which is billed if nothing is known about the reply. */
    public Bill inputEstimate() {
        return BillCalculator.billOf(estimatedInput(), UsageDetails.NONE, true, deployment, pricedAt);
    }

    /**
     * Returns the usage of the model that answered. A reply that was cut short has no counts, or only those of its
     * beginning, so its output is taken to be at least what was received, whatever cap the request set.
     */
    public Usage usageOf(ReplyScanner reply, boolean complete) {
        Usage usage = reportedUsage(reply).orElseGet(this::estimatedInput);
        return isExact(reply, complete) || operation.isEmbedding()
                ? usage
                : usage.withOutput(Math.max(usage.output(), reply.estimatedOutputTokens(maxOutputTokens())));
    }

    /** A cost that the provider states covers all that it did, and is used unless the price is configured. */
    public Bill billOf(ReplyScanner reply, boolean complete) {
        UsageDetails details = reply.usageDetails();
        Bill bill = computedBillOf(reply, details, complete);
        return details.reportedUsd() != null && complete && !hasConfiguredPrice()
                ? BillCalculator.reportedBillOf(bill.usage(), details.reportedUsd(), bill.estimated())
                : bill;
    }

    private boolean hasConfiguredPrice() {
        Price price = deployment.metadata().price();
        return price != null && price.configured();
    }

    private Bill computedBillOf(ReplyScanner reply, UsageDetails details, boolean complete) {
        // Providers name the model in a reply in their own ways, so that name is used only if the request had
        // fallbacks.
        String answerer = firstExtra(SecondaryModel.Role.FALLBACK).isPresent() ? reply.model() : "";
        Bill own = billOf(new ModelUsage(answerer, usageOf(reply, complete), !isExact(reply, complete)), details);
        List<ModelUsage> others = reply.extraUsage();
        if (others.isEmpty()) {
            return own;
        }
        // Fast mode is for the model that answers, while the place of inference holds for every model.
        UsageDetails shared =
                UsageDetails.ofTiers(details.tiers().contains(ServiceTier.US) ? Set.of(ServiceTier.US) : Set.of());
        List<Bill> parts = new ArrayList<>(List.of(own));
        others.forEach(other -> parts.add(billOf(withModelName(other), shared)));
        return Bill.sum(parts, part -> part);
    }

    /** The estimated run of an advisor has no name, and is taken to be of the model that the request names in a tool. */
    private ModelUsage withModelName(ModelUsage run) {
        return run.model().isEmpty() && run.estimated()
                ? firstExtra(SecondaryModel.Role.TOOL)
                        .map(extra -> new ModelUsage(extra.model().name(), run.usage(), true))
                        .orElse(run)
                : run;
    }

    private Optional<Extra> firstExtra(SecondaryModel.Role role) {
        return extras.isEmpty()
                ? Optional.empty()
                : extras.stream().filter(extra -> extra.model().role() == role).findFirst();
    }

    /** Another model with no known price is billed at the price of the request's own model, so that it is never free. */
    private Bill billOf(ModelUsage run, UsageDetails details) {
        if (run.model().isEmpty() || isNameOf(deployment, run.model())) {
            return BillCalculator.billOf(run.usage(), details, run.estimated(), deployment, pricedAt);
        }
        Optional<Deployment> priced = deploymentByName
                .apply(run.model())
                .filter(found -> found.metadata().isPricedFor(operation));
        return BillCalculator.billOf(run.usage(), details, run.estimated(), priced.orElse(deployment), pricedAt)
                .forModel(StorableText.of(run.model()), priced.isEmpty());
    }

    private static boolean isNameOf(Deployment deployment, String model) {
        return ModelCatalog.isSameModel(model, deployment.upstreamModel());
    }

    private static boolean isExact(ReplyScanner reply, boolean complete) {
        return complete && reportedUsage(reply).isPresent();
    }

    private static Optional<Usage> reportedUsage(ReplyScanner reply) {
        return reply.reportedUsage().filter(usage -> !usage.equals(Usage.NONE));
    }

    private Usage estimatedInput() {
        return Usage.of(request.inputTokens() + history.tokens(), 0);
    }

    /** Input of unknown size is assumed to fill the context window. */
    private long maxInputTokens() {
        long contextWindow = requireNonNullElse(deployment.metadata().contextWindow(), UNKNOWN_CONTEXT_WINDOW);
        long inBody = request.input().maxTokens() + (request.hasTools() ? MAX_TOOL_INSTRUCTION_TOKENS : 0);
        // For embeddings, the context window limits each text and not their sum.
        long bound = operation.isEmbedding()
                ? inBody
                : Math.max(contextWindow, 2 * estimatedInput().input());
        return request.input().unsizedItems() > 0 || request.hasHostedTools() || !history.exact()
                ? Math.max(contextWindow, bound)
                : Math.min(inBody + history.tokens(), bound);
    }

    private long maxOutputTokens() {
        return operation.isEmbedding()
                ? 0
                : maxTokensPerAnswer(deployment) * request.output().choices();
    }

    /** A cap that the provider may or may not obey can raise the worst case, and cannot lower it. */
    private long maxTokensPerAnswer(Deployment answerer) {
        return Math.max(
                maxOutputTokens(answerer, obeyedCap()),
                maxOutputTokens(answerer, request.output().largestRequestedCap()));
    }

    private long obeyedCap() {
        OutputLimit limit = request.output();
        return limit.onlyOpenAiObeysCap()
                        && !deployment.capabilities().chatHabits().has(ChatHabit.COMPLETION_CAP)
                ? 0
                : limit.cap();
    }

    /** A cap above the model's {@code max-output-tokens} still counts, since that setting may be below the real limit. */
    private static long maxOutputTokens(Deployment deployment, long cap) {
        ModelMetadata metadata = deployment.metadata();
        long defaultCap = requireNonNullElse(metadata.maxOutputTokens(), UNKNOWN_OUTPUT_CAP);
        long contextWindow = requireNonNullElse(metadata.contextWindow(), UNKNOWN_CONTEXT_WINDOW);
        return cap > 0 ? Math.min(cap, Math.max(defaultCap, contextWindow)) : defaultCap;
    }
}
