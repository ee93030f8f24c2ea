package io.drover.gateway.promptcache;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.conversation.Usage;
import io.drover.dialect.scan.PromptFingerprint;
import io.drover.ledger.CacheMiss;
import io.drover.pricing.CacheRatios;
import io.drover.pricing.TokenRates;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheMissClassifierTest {

    private static final PromptFingerprint PROMPT = new PromptFingerprint(1, 2, new int[] {3, 4, 5}, 1, 0);
    private static final TokenRates RATES = TokenRates.ofText(new BigDecimal("3"), BigDecimal.TEN, null, null, null)
            .withDefaultCacheRates(CacheRatios.of("0.1", "1.25", "2"));

    @ParameterizedTest
    @CsvSource({"4,false,unknown", "6,false,expired", "59,true,unknown", "61,true,expired"})
    void aPauseBeyondTheLifetimeThatWasAskedForIsAnExpiry(int minutes, boolean longLived, String cause) {
        assertThat(missAfter(minutes, longLived, BigDecimal.ONE).cause()).isEqualTo(cause);
    }

    @Test
    void theWasteIsAtMostTheCostAndIsUnknownWithIt() {
        assertThat(missAfter(1, true, BigDecimal.ONE).wastedUsd()).isEqualByComparingTo("0.057");
        assertThat(missAfter(1, true, new BigDecimal("0.01")).wastedUsd()).isEqualByComparingTo("0.01");
        assertThat(missAfter(1, true, null).wastedUsd()).isNull();
    }

    @Test
    void aTurnIsReadBackFromItsStoredFormEvenIfThatHasGrown() {
        PastTurn turn = turnAt(1, true, null).toPastTurn(-7, null, 99);

        assertThat(PastTurn.decode(turn.encode() + ",42")).isEqualTo(turn);
    }

    private static CacheMiss missAfter(int minutes, boolean longLived, @Nullable BigDecimal cost) {
        PastTurn previous = turnAt(0, longLived, cost).toPastTurn(0, null, 0);
        return CacheMissClassifier.classify(previous, turnAt(minutes, longLived, cost))
                .orElseThrow();
    }

    private static AnsweredTurn turnAt(int minutes, boolean longLived, @Nullable BigDecimal cost) {
        Usage usage = longLived ? new Usage(0, 1, 0, 0, 10_000) : new Usage(0, 1, 0, 10_000, 0);
        return new AnsweredTurn(
                PROMPT,
                0,
                Duration.ofMinutes(minutes).toMillis(),
                AnsweredTurn.Caching.MARKED,
                longLived,
                usage,
                RATES,
                true,
                cost);
    }
}
