package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.ChatVariant;
import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.scan.OutputLimit;
import io.drover.dialect.scan.RequestSummary;
import io.drover.dialect.scan.SecondaryModel;
import io.drover.ledger.Bill;
import io.drover.model.Deployment;
import io.drover.model.ModelCatalog;
import io.drover.model.ModelMetadata;
import io.drover.routing.StoredResponseSize;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    /** Returns the most that the request can cost. Every model that the request names must have a price. */
    public BigDecimal worstCaseUsd() {
        long input = maxInputTokens();
        long output = maxOutputTokens();
        BigDecimal usd = worstCaseUsd(deployment, input, output);
        for (Extra extra : extras) {
            boolean isTool = extra.model().role() == SecondaryModel.Role.TOOL;
            long maxOutput = isTool || extra.model().outputCap() > 0
                    ? maxOutputTokens(extra.deployment(), extra.model().outputCap())
                    : maxTokensPerAnswer(extra.deployment());
            // A model that is called as a tool also reads what the request's own model has written so far.
            BigDecimal usdPerUse = worstCaseUsd(
                    extra.deployment(),
                    isTool ? input + output : input,
                    maxOutput * request.output().choices());
            usd = usd.add(usdPerUse.multiply(BigDecimal.valueOf(extra.model().maxUses())));
        }
        return usd;
    }

    /** Returns the estimated cost of the input, which is billed if nothing is known about the reply. */
    public Bill inputEstimate() {
        return Bill.of(estimatedInput(), true, deployment, pricedAt);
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

    public Bill billOf(ReplyScanner reply, boolean complete) {
        Bill own = billOf(usageOf(reply, complete), !isExact(reply, complete), answeringDeployment(reply.model()));
        List<ModelUsage> others = reply.extraUsage();
        if (others.isEmpty()) {
            return own;
        }
        List<Bill> parts = new ArrayList<>(List.of(own));
        for (ModelUsage other : others) {
            parts.add(billOf(
                    other.usage(),
                    other.estimated(),
                    other.model().isEmpty()
                            ? extras.stream()
                                    .filter(extra ->
                                            other.estimated() && extra.model().role() == SecondaryModel.Role.TOOL)
                                    .map(Extra::deployment)
                                    .findFirst()
                            : isNameOf(deployment, other.model())
                                    ? Optional.of(deployment)
                                    : deploymentByName.apply(other.model())));
        }
        return Bill.sum(parts, part -> part);
    }

    /**
     * A model with no known price is billed at the price of the request's own model, as an estimate, so that it is
     * never free.
     */
    private Bill billOf(Usage usage, boolean estimated, Optional<Deployment> pricedBy) {
        return pricedBy.map(found -> Bill.of(usage, estimated, found, pricedAt))
                .filter(bill -> bill.usd() != null || deployment.metadata().price() == null)
                .orElseGet(() ->
                        Bill.of(usage, estimated || !pricedBy.equals(Optional.of(deployment)), deployment, pricedAt));
    }

    /**
     * Providers name the model in a reply in their own ways, so that name is used only if the request had fallbacks.
     */
    private Optional<Deployment> answeringDeployment(String model) {
        boolean mayFallBack = extras.stream().anyMatch(extra -> extra.model().role() == SecondaryModel.Role.FALLBACK);
        return !mayFallBack || model.isEmpty() || isNameOf(deployment, model)
                ? Optional.of(deployment)
                : deploymentByName.apply(model);
    }

    private static boolean isNameOf(Deployment deployment, String model) {
        return ModelCatalog.familyOf(model).equalsIgnoreCase(ModelCatalog.familyOf(deployment.upstreamModel()));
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
        return limit.onlyOpenAiObeysCap() && deployment.provider().adapter().chatVariant() != ChatVariant.OPENAI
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

    /** Assumes that all of the input is written to the provider's cache, if that costs more than plain input. */
    private BigDecimal worstCaseUsd(Deployment pricedBy, long input, long output) {
        Usage withCacheWrite = request.input().asksForLongCache()
                ? new Usage(0, output, 0, 0, input)
                : new Usage(0, output, 0, input, 0);
        return requireNonNull(Bill.of(withCacheWrite, true, pricedBy, pricedAt).usd())
                .max(requireNonNull(Bill.of(Usage.of(input, output), true, pricedBy, pricedAt)
                        .usd()));
    }
}
