package io.drover.access;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import io.drover.alerts.Alert;
import io.drover.common.CallFailure;
import io.drover.config.AlertSettings;
import io.drover.config.Budget;
import io.drover.config.LiveConfig;
import io.drover.ledger.JumpTolerantClock;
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
public final class BudgetService {
    /** Money that is held for one attempt. */
    public interface Reservation {
        /** Gives the reservation back, and charges what the attempt did cost. To be called once. */
        void settle(BigDecimal usd);
    }

    private static final int COUNTERS_AT_ONCE = 1000;

    private final Redis redis;
    private final LiveConfig config;
    private final JumpTolerantClock clock;
    private final ApplicationEventPublisher events;
    private final LocalSpendStore local = new LocalSpendStore();
    private final RedisSpendStore shared;

    BudgetService(Redis redis, LiveConfig config, JumpTolerantClock clock, ApplicationEventPublisher events) {
        this.redis = redis;
        this.config = config;
        this.clock = clock;
        this.events = events;
        this.shared = new RedisSpendStore(redis);
    }

    /** Why an attempt that began now would be refused, as far as this replica knows. */
    public synchronized Optional<CallFailure> refusal(List<Payer> payers, LocalDate day) {
        for (Payer payer : payers) {
            Budget budget = payer.budget();
            if (budget != null) {
                Optional<CallFailure> refusal = BudgetPolicy.refusal(
                        payer,
                        budget,
                        local.spent(SpendCounter.of(payer.holder(), budget.period(), day)),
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
    public Mono<Reservation> reserve(List<Payer> payers, BigDecimal worstCase, LocalDate day) {
        if (!redis.isUp() || !Payer.anyHasBudget(payers)) {
            return reserveHere(payers, worstCase, day);
        }
        List<Payer> budgeted =
                payers.stream().filter(payer -> payer.budget() != null).toList();
        return shared.reserve(budgeted, worstCase, day, this::known)
                .flatMap(reservation -> reservation.refusal() == null
                        ? Mono.just(hold(payers, worstCase, day, reservation.replica()))
                        : Mono.<Reservation>error(reservation.refusal()))
                .switchIfEmpty(Mono.defer(() -> reserveHere(payers, worstCase, day)));
    }

    /** Learns what other replicas have charged these payers, for {@link #spendOf}. */
    public Mono<Void> catchUp(List<Payer> payers) {
        return !redis.isUp()
                ? Mono.empty()
                : Flux.fromIterable(SpendCounter.allOf(payers, today()))
                        .buffer(COUNTERS_AT_ONCE)
                        .concatMap(shared::read)
                        .doOnNext(this::raise)
                        .then();
    }

    public synchronized Spend spendOf(Payer payer) {
        LocalDate today = today();
        return Spend.of(
                period -> local.spent(SpendCounter.of(payer.holder(), period, today)),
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

    private synchronized List<SpendCounter> knownCounters() {
        return local.counters();
    }

    /** It is sent under the lock for the same reason as a settlement. */
    private synchronized Mono<Map<SpendCounter, BigDecimal>> restore(List<SpendCounter> counters) {
        return shared.raise(counters, local::spent);
    }

    synchronized void raise(Map<SpendCounter, BigDecimal> totals) {
        totals.forEach(local::raise);
    }

    private synchronized BigDecimal known(SpendCounter counter) {
        return local.spent(counter);
    }

    private synchronized Mono<Reservation> reserveHere(List<Payer> payers, BigDecimal worstCase, LocalDate day) {
        return refusal(payers, day)
                .map(Mono::<Reservation>error)
                .orElseGet(() -> Mono.just(hold(payers, worstCase, day, "")));
    }

    /** @param replica under which Redis holds it too; empty if it does not */
    private synchronized Reservation hold(List<Payer> payers, BigDecimal worstCase, LocalDate day, String replica) {
        local.reserve(payers, worstCase);
        RedisSpendStore.Held held = redis.isConfigured() ? shared.hold(payers, worstCase, replica) : null;
        return usd -> settle(payers, worstCase, usd, day, held);
    }

    private void settle(
            List<Payer> payers,
            BigDecimal reserved,
            BigDecimal usd,
            LocalDate day,
            RedisSpendStore.@Nullable Held held) {
        List<SpendCounter> counters = SpendCounter.allOf(payers, day);
        counters.add(SpendCounter.of(Payer.EVERYONE.holder(), Budget.Period.DAY, day));
        Mono<Map<SpendCounter, BigDecimal>> everywhere;
        List<Alert> crossedHere;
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
    private List<Alert> crossings(
            List<Payer> payers, BigDecimal usd, LocalDate day, Function<SpendCounter, BigDecimal> totals) {
        AlertSettings alerting = config.current().alerts();
        BigDecimal threshold = alerting == null ? null : alerting.dailyCostUsd();
        if (threshold == null && !Payer.anyHasBudget(payers)) {
            return List.of();
        }
        List<Alert> crossed = new ArrayList<>();
        BiConsumer<Payer, @Nullable Budget> check = (payer, budget) -> {
            if (budget != null) {
                BigDecimal after = totals.apply(SpendCounter.of(payer.holder(), budget.period(), day));
                BudgetPolicy.crossing(payer, budget, after.subtract(usd), after).ifPresent(crossed::add);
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
