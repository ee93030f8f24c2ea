package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.common.ChatVariant;
import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.scan.ExtraModel;
import io.drover.dialect.scan.OutputLimit;
import io.drover.dialect.scan.RequestSummary;
import io.drover.ledger.Bill;
import io.drover.model.Deployment;
import io.drover.model.ModelCatalog;
import io.drover.model.ModelMetadata;
import io.drover.routing.StoredSize;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What one request to one deployment can cost at most, and what its reply did cost. */
public final class CostCalculator {

    /** A model that the request names beside its own, with the deployment that gives its price and its limits. */
    public record Extra(ExtraModel named, Deployment deployment) {}

    private static final int UNKNOWN_OUTPUT_CAP = 32_768;
    private static final int UNKNOWN_CONTEXT_WINDOW = 1_000_000;

    /** Providers add instructions of their own to a request that has tools. */
    private static final int MOST_TOKENS_FOR_TOOLS = 1000;

    private final RequestSummary request;
    private final Operation operation;
    private final Deployment deployment;
    private final List<Extra> extras;
    private final StoredSize history;
    private final Function<String, Optional<Deployment>> deploymentByName;
    private final Instant at;

    /**
     * @param request as it goes to the provider
     * @param history the size of the stored response that it continues
     * @param deploymentByName finds a model that the reply names, by the provider's own name for it
     */
    public CostCalculator(
            RequestSummary request,
            Operation operation,
            Deployment deployment,
            List<Extra> extras,
            StoredSize history,
            Function<String, Optional<Deployment>> deploymentByName,
            Instant at) {
        this.request = request;
        this.operation = operation;
        this.deployment = deployment;
        this.extras = extras;
        this.history = history;
        this.deploymentByName = deploymentByName;
        this.at = at;
    }

    /** Every model must have a price. */
    public BigDecimal worstCaseUsd() {
        long input = mostInputTokens();
        long output = mostOutputTokens();
        BigDecimal usd = worstCaseUsd(deployment, input, output);
        for (Extra extra : extras) {
            boolean isTool = extra.named().role() == ExtraModel.Role.TOOL;
            long most = isTool || extra.named().outputCap() > 0
                    ? mostOutputTokens(extra.deployment(), extra.named().outputCap())
                    : mostPerAnswer(extra.deployment());
            // A model that is called as a tool reads what the request's own model has written so far, too.
            BigDecimal once = worstCaseUsd(
                    extra.deployment(),
                    isTool ? input + output : input,
                    most * request.output().choices());
            usd = usd.add(once.multiply(BigDecimal.valueOf(extra.named().maxUses())));
        }
        return usd;
    }

    /** What the attempt is taken to have cost if nothing is known of its reply. */
    public Bill inputEstimate() {
        return Bill.of(likelyInput(), true, deployment, at);
    }

    /**
     * The tokens of the model that answers. A reply that was cut short has no counts, or only those of its beginning, so
     * it is taken to have at least the output that was seen, whatever cap the request set.
     */
    public Usage usageOf(ReplyScanner reply, boolean complete) {
        Usage usage = reported(reply).orElseGet(this::likelyInput);
        return isExact(reply, complete) || operation.isEmbedding()
                ? usage
                : usage.withOutput(Math.max(usage.output(), reply.estimatedOutputTokens(mostOutputTokens())));
    }

    public Bill billOf(ReplyScanner reply, boolean complete) {
        Bill own = billOf(usageOf(reply, complete), !isExact(reply, complete), answerer(reply.model()));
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
                                            other.estimated() && extra.named().role() == ExtraModel.Role.TOOL)
                                    .map(Extra::deployment)
                                    .findFirst()
                            : isNameOf(deployment, other.model())
                                    ? Optional.of(deployment)
                                    : deploymentByName.apply(other.model())));
        }
        return Bill.sum(parts, part -> part);
    }

    /** A model with no known price is billed at that of the request's own, as an estimate, so that it is never free. */
    private Bill billOf(Usage usage, boolean estimated, Optional<Deployment> pricedBy) {
        return pricedBy.map(found -> Bill.of(usage, estimated, found, at))
                .filter(bill -> bill.usd() != null || deployment.metadata().price() == null)
                .orElseGet(
                        () -> Bill.of(usage, estimated || !pricedBy.equals(Optional.of(deployment)), deployment, at));
    }

    /** A reply names its model in the provider's own way, so that name counts only where the request had fallbacks. */
    private Optional<Deployment> answerer(String model) {
        boolean mayFallBack = extras.stream().anyMatch(extra -> extra.named().role() == ExtraModel.Role.FALLBACK);
        return !mayFallBack || model.isEmpty() || isNameOf(deployment, model)
                ? Optional.of(deployment)
                : deploymentByName.apply(model);
    }

    private static boolean isNameOf(Deployment deployment, String model) {
        return ModelCatalog.familyOf(model).equalsIgnoreCase(ModelCatalog.familyOf(deployment.upstreamModel()));
    }

    private static boolean isExact(ReplyScanner reply, boolean complete) {
        return complete && reported(reply).isPresent();
    }

    private static Optional<Usage> reported(ReplyScanner reply) {
        return reply.reportedUsage().filter(usage -> !usage.equals(Usage.NONE));
    }

    private Usage likelyInput() {
        return Usage.of(request.inputTokens() + history.tokens(), 0);
    }

    /** Input of a size that cannot be told may fill the context window. */
    private long mostInputTokens() {
        long window = requireNonNullElse(deployment.metadata().contextWindow(), UNKNOWN_CONTEXT_WINDOW);
        long inBody = request.input().maxTokens() + (request.hasTools() ? MOST_TOKENS_FOR_TOOLS : 0);
        // The window bounds each text that is embedded, and not their sum.
        long bound = operation.isEmbedding()
                ? inBody
                : Math.max(window, 2 * likelyInput().input());
        return request.input().unsizedItems() > 0 || request.hasHostedTools() || !history.counted()
                ? Math.max(window, bound)
                : Math.min(inBody + history.tokens(), bound);
    }

    private long mostOutputTokens() {
        return operation.isEmbedding()
                ? 0
                : mostPerAnswer(deployment) * request.output().choices();
    }

    /** A cap that the provider may or may not obey can raise the worst case, and cannot lower it. */
    private long mostPerAnswer(Deployment answerer) {
        return Math.max(
                mostOutputTokens(answerer, obeyedCap()),
                mostOutputTokens(answerer, request.output().mostAsked()));
    }

    private long obeyedCap() {
        OutputLimit limit = request.output();
        return limit.onlyOpenAiObeysCap() && deployment.provider().adapter().chatVariant() != ChatVariant.OPENAI
                ? 0
                : limit.cap();
    }

    /** A cap above the model's {@code max-output-tokens} still counts, since that setting may be below the real limit. */
    private static long mostOutputTokens(Deployment deployment, long cap) {
        ModelMetadata facts = deployment.metadata();
        long usual = requireNonNullElse(facts.maxOutputTokens(), UNKNOWN_OUTPUT_CAP);
        long window = requireNonNullElse(facts.contextWindow(), UNKNOWN_CONTEXT_WINDOW);
        return cap > 0 ? Math.min(cap, Math.max(usual, window)) : usual;
    }

    /** All of the input is taken to be written to the provider's cache, where that costs more. */
    private BigDecimal worstCaseUsd(Deployment pricedBy, long input, long output) {
        Usage written = request.input().asksForLongCache()
                ? new Usage(0, output, 0, 0, input)
                : new Usage(0, output, 0, input, 0);
        return requireNonNull(Bill.of(written, true, pricedBy, at).usd())
                .max(requireNonNull(
                        Bill.of(Usage.of(input, output), true, pricedBy, at).usd()));
    }
}
