package io.drover.access;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import io.drover.catalog.Alerting;
import io.drover.catalog.Budget;
import io.drover.catalog.LiveConfig;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Incident;
import io.drover.ledger.SteadyClock;
import io.drover.store.Redis;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Holds keys and teams to their budgets: through Redis while there is one that answers, else by this replica's own accounts. */
@Component
public final class Budgets {
    /** Money that is held for one attempt. */
    public interface Hold {
        /** Gives the reservation back, and charges what the attempt did cost. To be called once. */
        void settle(BigDecimal usd);
    }

    private static final int COUNTERS_AT_ONCE = 1000;

    private final Redis redis;
    private final LiveConfig config;
    private final SteadyClock clock;
    private final ApplicationEventPublisher events;
    private final LocalAccounts local = new LocalAccounts();
    private final SharedAccounts shared;

    Budgets(Redis redis, LiveConfig config, SteadyClock clock, ApplicationEventPublisher events) {
        this.redis = redis;
        this.config = config;
        this.clock = clock;
        this.events = events;
        this.shared = new SharedAccounts(redis);
    }

    /** Why an attempt that began now would be refused, as far as this replica knows. */
    public synchronized Optional<CallFailure> refusal(List<Payer> payers, LocalDate day) {
        for (Payer payer : payers) {
            Budget budget = payer.budget();
            if (budget != null) {
                Optional<CallFailure> refusal = BudgetRule.refusal(
                        payer,
                        budget,
                        local.spent(Counter.of(payer.holder(), budget.period(), day)),
                        local.reserved(payer),
                        day);
                if (refusal.isPresent()) {
                    return refusal;
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Reserves with all of the payers, or with none. It may answer on another thread, and must not be cancelled.
     *
     * @param day on which the call began, as in the ledger
     */
    public Mono<Hold> reserve(List<Payer> payers, BigDecimal worstCase, LocalDate day) {
        if (!redis.isUp() || !Payer.anyHasBudget(payers)) {
            return reserveHere(payers, worstCase, day);
        }
        List<Payer> budgeted =
                payers.stream().filter(payer -> payer.budget() != null).toList();
        return shared.reserve(budgeted, worstCase, day, this::known)
                .flatMap(reservation -> reservation.refusal() == null
                        ? Mono.just(hold(payers, worstCase, day, reservation.replica()))
                        : Mono.<Hold>error(reservation.refusal()))
                .switchIfEmpty(Mono.defer(() -> reserveHere(payers, worstCase, day)));
    }

    /** Learns what other replicas have charged these payers, for {@link #spendOf}. */
    public Mono<Void> catchUp(List<Payer> payers) {
        return !redis.isUp()
                ? Mono.empty()
                : Flux.fromIterable(Counter.allOf(payers, today()))
                        .buffer(COUNTERS_AT_ONCE)
                        .concatMap(shared::read)
                        .doOnNext(this::raise)
                        .then();
    }

    public synchronized Spend spendOf(Payer payer) {
        LocalDate today = today();
        return Spend.of(
                period -> local.spent(Counter.of(payer.holder(), period, today)),
                local.reserved(payer),
                payer.budget(),
                today);
    }

    /** Tells Redis all the spend that this replica knows of, which another replica may not have seen. */
    Mono<Void> restoreSpend() {
        return Flux.fromIterable(knownCounters())
                .buffer(COUNTERS_AT_ONCE)
                .concatMap(this::restore)
                .doOnNext(this::raise)
                .then();
    }

    private synchronized List<Counter> knownCounters() {
        return local.counters();
    }

    /** It is sent under the lock for the same reason as a settlement. */
    private synchronized Mono<Map<Counter, BigDecimal>> restore(List<Counter> counters) {
        return shared.raise(counters, local::spent);
    }

    synchronized void raise(Map<Counter, BigDecimal> totals) {
        totals.forEach(local::raise);
    }

    private synchronized BigDecimal known(Counter counter) {
        return local.spent(counter);
    }

    private synchronized Mono<Hold> reserveHere(List<Payer> payers, BigDecimal worstCase, LocalDate day) {
        return refusal(payers, day).map(Mono::<Hold>error).orElseGet(() -> Mono.just(hold(payers, worstCase, day, "")));
    }

    /** @param replica under which Redis holds it too; empty if it does not */
    private synchronized Hold hold(List<Payer> payers, BigDecimal worstCase, LocalDate day, String replica) {
        local.reserve(payers, worstCase);
        SharedAccounts.Held held = redis.isConfigured() ? shared.hold(payers, worstCase, replica) : null;
        return usd -> settle(payers, worstCase, usd, day, held);
    }

    private void settle(
            List<Payer> payers,
            BigDecimal reserved,
            BigDecimal usd,
            LocalDate day,
            SharedAccounts.@Nullable Held held) {
        List<Counter> counters = Counter.allOf(payers, day);
        counters.add(Counter.of(Payer.EVERYONE.holder(), Budget.Period.DAY, day));
        Mono<Map<Counter, BigDecimal>> everywhere;
        List<Incident> crossedHere;
        // Redis is told under the lock, so it hears of costs in the order in which they were added here, and counts
        // none twice.
        synchronized (this) {
            everywhere = held == null ? null : held.settle(counters, usd, local::spent);
            local.reserve(payers, reserved.negate());
            counters.forEach(counter -> local.charge(counter, usd));
            crossedHere = crossings(payers, usd, day, local::spent);
        }
        if (everywhere == null) {
            crossedHere.forEach(events::publishEvent);
            return;
        }
        everywhere
                .doOnNext(this::raise)
                .map(totals -> crossings(payers, usd, day, counter -> requireNonNull(totals.get(counter))))
                .defaultIfEmpty(crossedHere)
                .subscribe(crossed -> crossed.forEach(events::publishEvent));
    }

    /** @param totals with {@code usd} in them */
    private List<Incident> crossings(
            List<Payer> payers, BigDecimal usd, LocalDate day, Function<Counter, BigDecimal> totals) {
        Alerting alerting = config.current().alerting();
        BigDecimal threshold = alerting == null ? null : alerting.dailyCostUsd();
        if (threshold == null && !Payer.anyHasBudget(payers)) {
            return List.of();
        }
        List<Incident> crossed = new ArrayList<>();
        BiConsumer<Payer, @Nullable Budget> check = (payer, budget) -> {
            if (budget != null) {
                BigDecimal after = totals.apply(Counter.of(payer.holder(), budget.period(), day));
                BudgetRule.crossing(payer, budget, after.subtract(usd), after).ifPresent(crossed::add);
            }
        };
        payers.forEach(payer -> check.accept(payer, payer.budget()));
        check.accept(Payer.EVERYONE, threshold == null ? null : new Budget(threshold, Budget.Period.DAY));
        return crossed;
    }

    private LocalDate today() {
        return LocalDate.ofInstant(clock.instant(), UTC);
    }
}
