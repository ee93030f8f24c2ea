package io.drover.gateway.promptcache;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Usage;
import io.drover.ledger.CacheMiss;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a turn missed the provider's prompt cache, why it did, and what that cost. */
final class CacheMissClassifier {

    /** Providers cache no shorter prefix, and cache in steps, so a hit may fall a little short. */
    private static final long MIN_MISSED_TOKENS = 1024;

    /** Some models cache nothing below this. A shorter prompt counts only once the provider has cached one of its turns. */
    private static final long HIGHEST_MINIMUM_TOKENS = 4096;

    /** Providers drop old reasoning from a prompt by themselves, so a small loss with no known cause is a hit. */
    private static final double MIN_UNEXPLAINED_SHARE = 0.2;

    private CacheMissClassifier() {}

    static Optional<CacheMiss> classify(PastTurn previous, AnsweredTurn turn) {
        long resentTokens = resentTokens(previous, turn);
        long missedTokens = resentTokens - turn.usage().cacheRead();
        if (missedTokens < MIN_MISSED_TOKENS || !couldBeCached(previous, turn, resentTokens)) {
            return Optional.empty();
        }

        CacheMiss.Cause cause = causeOf(previous, turn);
        if (cause == CacheMiss.Cause.UNKNOWN && missedTokens < resentTokens * MIN_UNEXPLAINED_SHARE) {
            return Optional.empty();
        }
        BigDecimal wasted = wastedUsd(turn, missedTokens);
        return wasted == null || wasted.signum() > 0
                ? Optional.of(new CacheMiss(cause.label(), wasted))
                : Optional.empty();
    }

    private static boolean couldBeCached(PastTurn previous, AnsweredTurn turn, long tokens) {
        boolean hasCache = turn.hasCachePrice() || turn.cachedTokens() > 0 || previous.sawCacheAt(turn.place());
        return hasCache && (previous.cacheSeen() || tokens >= HIGHEST_MINIMUM_TOKENS);
    }

    /** A history that was cut back or rewritten may be shorter than the one that was cached. */
    private static long resentTokens(PastTurn previous, AnsweredTurn turn) {
        long available = turn.usage().totalInput();
        if (!previous.hasHistoryResentBy(turn.prompt()) || previous.cacheableTokens() > available) {
            available -= Usage.estimateTokens(turn.prompt().newBytes());
        }
        return Math.min(previous.cacheableTokens(), available);
    }

    /** A move or a pause loses the whole prefix, so it comes before a change of history, which loses only a part. */
    private static CacheMiss.Cause causeOf(PastTurn previous, AnsweredTurn turn) {
        if (previous.tools() != turn.prompt().tools()) {
            return CacheMiss.Cause.TOOLS_CHANGED;
        }
        if (previous.system() != turn.prompt().system()) {
            return CacheMiss.Cause.SYSTEM_CHANGED;
        }
        if (previous.place() != turn.place()) {
            return CacheMiss.Cause.MOVED;
        }
        if (turn.startedAt() > previous.expiresAt()) {
            return CacheMiss.Cause.EXPIRED;
        }
        if (!previous.hasHistoryResentBy(turn.prompt())) {
            return CacheMiss.Cause.HISTORY_CHANGED;
        }
        return turn.caching() == AnsweredTurn.Caching.UNMARKED ? CacheMiss.Cause.UNMARKED : CacheMiss.Cause.UNKNOWN;
    }

    /** The missed tokens follow those that were read, so they were billed as long writes, then as writes, then as input. */
    private static @Nullable BigDecimal wastedUsd(AnsweredTurn turn, long missedTokens) {
        TokenRates rates = turn.rates();
        if (rates == null || turn.costUsd() == null) {
            return null;
        }
        long longWrites = Math.min(missedTokens, turn.usage().cacheWriteLong());
        long writes = Math.min(missedTokens - longWrites, turn.usage().cacheWrite());
        return usd(longWrites, rates.cacheWrite1h())
                .add(usd(writes, rates.cacheWrite()))
                .add(usd(missedTokens - longWrites - writes, rates.input()))
                .subtract(usd(missedTokens, rates.cacheRead()))
                .min(turn.costUsd())
                .stripTrailingZeros();
    }

    private static BigDecimal usd(long tokens, @Nullable BigDecimal perMillion) {
        return requireNonNull(perMillion).multiply(BigDecimal.valueOf(tokens)).movePointLeft(6);
    }
}
