package io.drover.gateway.promptcache;

import io.drover.common.ChatHabit;
import io.drover.conversation.Usage;
import io.drover.dialect.scan.PromptFingerprint;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.ProviderRequest;
import io.drover.ledger.Bill;
import io.drover.model.Deployment;
import io.drover.pricing.Price;
import io.drover.pricing.TokenRates;
import io.drover.resilience.Target;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call in a session that a provider has just answered.
 *
 * @param place a hash of the deployment and the provider key
 * @param rates the rates of the call, with every cache rate filled in; null if its price is unknown
 * @param hasCachePrice whether the model's price has a rate for cache reads, which shows that it has a cache
 * @param costUsd null if the price is unknown
 */
record AnsweredTurn(
        PromptFingerprint prompt,
        long place,
        long startedAt,
        Caching caching,
        boolean asksForLongCache,
        Usage usage,
        @Nullable TokenRates rates,
        boolean hasCachePrice,
        @Nullable BigDecimal costUsd) {

    /** How the history of the request that was sent gets into the provider's cache. */
    enum Caching {
        AUTOMATIC,
        MARKED,
        /** The provider caches only up to a mark, and the history has none. */
        UNMARKED
    }

    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final Duration LONG_LIFETIME = Duration.ofHours(1);

    static AnsweredTurn of(Attempt attempt, PromptFingerprint prompt) {
        Target target = attempt.target();
        Instant startedAt = attempt.call().startedAt().plusNanos(attempt.startNanos());
        Bill bill = attempt.bill();
        Price price = target.deployment().metadata().price();
        TokenRates listed = price == null ? null : price.ratesFor(bill.usage().totalInput(), startedAt);
        TokenRates rates = bill.rates() == null ? listed : bill.rates();

        return new AnsweredTurn(
                prompt,
                Objects.hash(target.deployment().id(), target.key().id()),
                startedAt.toEpochMilli(),
                cachingOf(attempt.request(), target.deployment()),
                attempt.request().summary().input().asksForLongCache(),
                bill.usage(),
                rates == null
                        ? null
                        : rates.withDefaultCacheRates(
                                target.provider().adapter().cacheRatios()),
                listed != null && listed.cacheRead() != null,
                bill.usd());
    }

    private static Caching cachingOf(ProviderRequest sent, Deployment deployment) {
        boolean needsMarks = switch (sent.dialect()) {
            case MESSAGES, CONVERSE -> true;
            case CHAT -> deployment.capabilities().chatHabits().has(ChatHabit.CACHE_MARKS);
            case RESPONSES, GEMINI -> false;
        };
        if (!needsMarks) {
            return Caching.AUTOMATIC;
        }
        return sent.summary().input().marksHistory() ? Caching.MARKED : Caching.UNMARKED;
    }

    /** Returns the tokens that were read from the cache or written to it. */
    long cachedTokens() {
        return usage.cacheRead() + usage.totalCacheWrites();
    }

    PastTurn toPastTurn(long session, @Nullable PastTurn previous, long endedAt) {
        return new PastTurn(
                session,
                prompt.tools(),
                prompt.system(),
                prompt.hashOfFirst(prompt.openingLength()),
                prompt.lastMessage(),
                prompt.hashOfFirst(prompt.length()),
                prompt.length(),
                place,
                // What follows the last mark is not cached.
                caching == Caching.MARKED && cachedTokens() > 0 ? cachedTokens() : usage.totalInput(),
                cachedTokens() > 0 || (previous != null && previous.sawCacheAt(place)),
                endedAt,
                startedAt + (asksForLongCache ? LONG_LIFETIME : LIFETIME).toMillis());
    }
}
