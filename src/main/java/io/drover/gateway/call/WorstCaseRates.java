package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Modality;
import io.drover.conversation.ServiceTier;
import io.drover.dialect.scan.RequestSummary;
import io.drover.model.Deployment;
import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Prices tokens at the highest rates that a request can bring about, for the reservation of its cost.
 *
 * @param request the summary of the request as it is sent to the provider
 * @param sentHeaders the headers that are sent with it
 */
record WorstCaseRates(RequestSummary request, Map<String, String> sentHeaders, Instant at) {
    /** The headers with which a request asks Bedrock or Vertex for a tier. */
    private static final List<String> TIER_HEADERS =
            List.of("x-amzn-bedrock-service-tier", "x-vertex-ai-llm-shared-request-type");

    private static final int MILLION_EXPONENT = 6;

    /** Returns the most that the tokens can cost at a deployment, which must have a price. */
    BigDecimal costOf(Deployment deployment, long input, long output) {
        Price price = requireNonNull(deployment.metadata().price());
        TokenRates rates = price.ratesFor(input, at)
                .withDefaultCacheRates(deployment.provider().adapter().cacheRatios());
        // A model that can answer in audio or images may do so unasked.
        BigDecimal outputRate = highest(rates.output(), rates.audioOutput(), rates.imageOutput());
        return inputRate(rates)
                .multiply(BigDecimal.valueOf(input))
                .add(outputRate.multiply(BigDecimal.valueOf(output)))
                .multiply(tierFactor(price))
                .movePointLeft(MILLION_EXPONENT);
    }

    /** Returns the most that the request's searches can cost at a deployment, which must have a price. */
    BigDecimal searchFees(Deployment deployment) {
        BigDecimal fee = requireNonNull(deployment.metadata().price()).perWebSearch();
        return fee == null ? BigDecimal.ZERO : fee.multiply(BigDecimal.valueOf(request.maxWebSearches()));
    }

    /** Assumes that all of the input is written to the provider's cache, or is media, if that costs more. */
    private BigDecimal inputRate(TokenRates rates) {
        // Audio is never sized, and neither is a file or a stored conversation that may hold it.
        boolean mayHaveAudio = request.input().unsizedItems() > 0 || request.continuedId() != null;
        boolean mayHaveImages = mayHaveAudio || request.modalities().contains(Modality.IMAGE);
        return highest(
                rates.input(),
                request.input().asksForLongCache() ? rates.cacheWrite1h() : rates.cacheWrite(),
                mayHaveAudio ? rates.audioInput() : null,
                mayHaveImages ? rates.imageInput() : null);
    }

    /** A cheaper tier lowers nothing, since the provider may serve the request at the standard one. */
    private BigDecimal tierFactor(Price price) {
        Set<ServiceTier> asked = requestedTiers();
        Map<ServiceTier, BigDecimal> factors = price.tiers();
        // A request for one of the faster tiers may be served by another, or be reported under its name.
        boolean faster = asked.contains(ServiceTier.PRIORITY)
                || asked.contains(ServiceTier.FAST)
                || asked.contains(ServiceTier.ULTRAFAST);
        BigDecimal speed = highest(
                BigDecimal.ONE,
                faster ? factors.get(ServiceTier.PRIORITY) : null,
                faster ? factors.get(ServiceTier.FAST) : null,
                asked.contains(ServiceTier.ULTRAFAST) ? factors.get(ServiceTier.ULTRAFAST) : null);
        return speed.multiply(
                highest(BigDecimal.ONE, asked.contains(ServiceTier.US) ? factors.get(ServiceTier.US) : null));
    }

    private Set<ServiceTier> requestedTiers() {
        Set<ServiceTier> tiers = EnumSet.noneOf(ServiceTier.class);
        tiers.addAll(request.requestedTiers());
        for (String header : TIER_HEADERS) {
            ServiceTier tier = ServiceTier.named(sentHeaders.getOrDefault(header, ""));
            if (tier != null) {
                tiers.add(tier);
            }
        }
        return tiers;
    }

    private static BigDecimal highest(@Nullable BigDecimal... values) {
        BigDecimal highest = BigDecimal.ZERO;
        for (BigDecimal value : values) {
            highest = value == null ? highest : highest.max(value);
        }
        return highest;
    }
}
