package io.drover.routing;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Modality;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelMetadata;
import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A model that {@code auto} could choose for one call, with the figures by which it is ranked.
 *
 * @param costUsd the estimated cost at the model's most expensive deployment, or null if the price is unknown
 * @param latencyMillis the measured latency, or null if the model has had no such call lately
 * @param concerns reasons why the model may fail this call, each worded to follow its name. A model with no concerns is
 *     ranked first.
 */
record ModelCandidate(
        Model model, @Nullable BigDecimal costUsd, @Nullable Double latencyMillis, List<String> concerns) {
    /** The output that is assumed for a request that sets no cap. */
    private static final int DEFAULT_OUTPUT_TOKENS = 1000;

    /** @param usable the model's deployments that could take the call, of which there is at least one */
    static ModelCandidate of(
            Model model, List<Deployment> usable, RoutingRequest request, DeploymentRegistry deployments, Instant now) {
        List<DeploymentHealth> serving = usable.stream()
                .filter(deployment -> deployments.isServing(model, deployment))
                .map(deployments::health)
                .toList();
        ModelMetadata metadata = usable.get(0).metadata();
        List<String> concerns = new ArrayList<>(0);
        if (serving.isEmpty()) {
            concerns.add("is out of service");
        }
        if (metadata.contextWindow() != null && request.inputTokens() > metadata.contextWindow()) {
            concerns.add("has a context window of %d tokens, and the prompt is about %d"
                    .formatted(metadata.contextWindow(), request.inputTokens()));
        }
        request.modalities().stream()
                .filter(modality ->
                        modality != Modality.TEXT && !metadata.modalities().contains(modality))
                .forEach(modality -> concerns.add("is not known to take " + modality.label() + " input"));
        OptionalDouble millis = serving.stream()
                .flatMapToDouble(health -> health.recentLatencyMillis(request.stream()).stream())
                .min();
        return new ModelCandidate(
                model,
                usable.stream()
                        .map(deployment -> estimateCost(deployment, request, now))
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                millis.isPresent() ? Double.valueOf(millis.getAsDouble()) : null,
                concerns);
    }

    /** Estimates the cost of the prompt and of an answer that uses its whole output cap. */
    static @Nullable BigDecimal estimateCost(Deployment deployment, RoutingRequest request, Instant now) {
        Price price = deployment.metadata().price();
        TokenRates rates = price == null ? null : price.ratesFor(request.inputTokens(), now);
        if (rates == null || rates.output() == null) {
            return null;
        }
        long output = Math.min(
                request.outputCap() > 0 ? request.outputCap() : DEFAULT_OUTPUT_TOKENS,
                requireNonNullElse(deployment.metadata().maxOutputTokens(), Integer.MAX_VALUE));
        return rates.input()
                .multiply(BigDecimal.valueOf(request.inputTokens()))
                .add(rates.output().multiply(BigDecimal.valueOf(output)))
                .movePointLeft(6)
                .stripTrailingZeros();
    }

    String name() {
        return model.name();
    }

    boolean isWithin(@Nullable BigDecimal maxCost) {
        return maxCost == null || (costUsd != null && costUsd.compareTo(maxCost) <= 0);
    }

    /** Returns how far the model's latency exceeds the deadline. An unmeasured model counts as fast enough. */
    double millisOver(@Nullable Long deadline) {
        return deadline == null || latencyMillis == null ? 0 : Math.max(0, latencyMillis - deadline);
    }
}
