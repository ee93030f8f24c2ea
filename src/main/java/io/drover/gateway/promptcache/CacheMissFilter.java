package io.drover.gateway.promptcache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.drover.access.ClientKey;
import io.drover.common.Digests;
import io.drover.dialect.scan.PromptFingerprint;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.ledger.CacheMiss;
import io.micrometer.core.instrument.MeterRegistry;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Compares a call in a session with its previous turn once it has ended, and notes a miss of the provider's cache. */
@Component
public final class CacheMissFilter implements CallFilter {

    private final PastTurnStore store;
    private final MeterRegistry meters;

    CacheMissFilter(PastTurnStore store, MeterRegistry meters) {
        this.store = store;
        this.meters = meters;
        // A series that begins above zero hides its first miss from a rate.
        for (CacheMiss.Cause cause : CacheMiss.Cause.values()) {
            count(cause.label(), 0, BigDecimal.ZERO);
        }
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        PromptFingerprint prompt = call.body().fingerprint();
        // A call that continues a stored response does not send its history again.
        if (prompt != null && call.summary().continuedId() == null) {
            String callerId = ClientKey.callerIdOf(call.caller().keys());
            long session = sessionHashOf(call);
            store.prefetch(callerId, session);
            call.scope().onClose(() -> compare(call, prompt, callerId, session));
        }
        return next;
    }

    /** A caller who asks for another model expects no hit, so each model's turns are a session of their own. */
    private static long sessionHashOf(Call call) {
        String name = call.session() + "\n" + call.summary().model();
        return ByteBuffer.wrap(Digests.sha256(name.getBytes(UTF_8))).getLong();
    }

    private void compare(Call call, PromptFingerprint prompt, String callerId, long session) {
        Attempt winner = call.attempts().winner();
        if (winner == null) {
            return;
        }
        AnsweredTurn turn = AnsweredTurn.of(winner, prompt);
        // Drover's own estimate says nothing about the cache, but a stream that was cut may have reported its input.
        if (winner.bill().estimated() && turn.cachedTokens() == 0) {
            return;
        }

        Optional<PastTurn> previous =
                PreviousTurnFinder.find(store.turnsOf(callerId, session), prompt, turn.startedAt());
        previous.flatMap(past -> CacheMissClassifier.classify(past, turn)).ifPresent(miss -> note(call, miss));

        // After a change the previous turn stays, because the change may have been a side call's.
        long endedAt = call.startedAt().plusNanos(call.scope().elapsedNanos()).toEpochMilli();
        store.add(
                callerId,
                turn.toPastTurn(session, previous.orElse(null), endedAt),
                previous.filter(past -> past.isPrefixOf(prompt)).orElse(null));
    }

    private void note(Call call, CacheMiss miss) {
        call.response().setCacheMiss(miss);
        count(miss.cause(), 1, requireNonNullElse(miss.wastedUsd(), BigDecimal.ZERO));
    }

    private void count(String cause, int misses, BigDecimal wastedUsd) {
        meters.counter("drover.prompt.cache.misses", "cause", cause).increment(misses);
        meters.counter("drover.prompt.cache.wasted.usd", "cause", cause).increment(wastedUsd.doubleValue());
    }
}
