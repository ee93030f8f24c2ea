package io.drover.access;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.config.Budget;
import io.drover.store.Redis;
import io.drover.store.RedisScript;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Spend and reservations in Redis, in billionths of a dollar. Every script is also told what this replica knows to have been spent, so a Redis that has lost or missed something is made whole by the next call. Results are empty while Redis does not answer. */
final class RedisSpendStore {
    /** @param refusal absent if it was granted */
    record Request(String replica, @Nullable CallFailure refusal) {}

    /** A reservation that this replica holds, and writes to Redis again if it is lost there. */
    interface Held {
        /**
         * Gives the reservation back, charges the cost, and gives the counters' new totals.
         *
         * @param known what each counter held at least, before this cost
         */
        Mono<Map<SpendCounter, BigDecimal>> settle(
                List<SpendCounter> counters, BigDecimal cost, Function<SpendCounter, BigDecimal> known);
    }

    /** Redis counts in 64 bits, and an overflow there would take it out of use for every caller. */
    private static final BigDecimal LARGEST_RESERVATION = BigDecimal.valueOf(100_000_000);

    private static final RedisScript RESERVE = RedisScript.load("reserve");
    private static final RedisScript SETTLE = RedisScript.load("settle");
    private static final int DECIMALS = 9;

    private final Redis redis;

    RedisSpendStore(Redis redis) {
        this.redis = redis;
    }

    /** @param payers each has a budget */
    Mono<Request> reserve(List<Payer> payers, BigDecimal usd, LocalDate day, Function<SpendCounter, BigDecimal> known) {
        List<String> keys = new ArrayList<>();
        for (Payer payer : payers) {
            keys.addAll(List.of(keyOf(budgetedCounter(payer, day)), reservationsOf(payer)));
        }
        // The script may have to wait, and more spend may be known by then.
        Supplier<List<String>> arguments = () -> {
            List<String> values = new ArrayList<>(List.of(Long.toString(leased(usd))));
            for (Payer payer : payers) {
                values.add(nanos(requireNonNull(payer.budget()).usd()));
                values.add(nanos(known.apply(budgetedCounter(payer, day))));
            }
            return values;
        };
        return redis.acquire(RESERVE, keys, arguments).map(answer -> {
            if (answer.values().isEmpty()) {
                return new Request(answer.replica(), null);
            }
            Payer payer = payers.get(Integer.parseInt(answer.values().get(0)));
            Budget budget = requireNonNull(payer.budget());
            return new Request(
                    answer.replica(),
                    answer.values().get(1).equals("spent")
                            ? BudgetPolicy.spent(payer, budget, day)
                            : BudgetPolicy.reserved(payer, budget));
        });
    }

    /** @param replica under which Redis granted it; empty if this replica granted it by itself */
    Held hold(List<Payer> payers, BigDecimal usd, String replica) {
        List<String> keys = payers.stream()
                .filter(payer -> payer.budget() != null)
                .map(RedisSpendStore::reservationsOf)
                .toList();
        Redis.Lease lease = redis.trackLease(keys, leased(usd), replica);
        return (counters, cost, known) -> lease.release(
                        SETTLE,
                        Stream.concat(keysOf(counters).stream(), keys.stream()).toList(),
                        settlement(leased(usd), cost, counters, known))
                .map(answer -> totals(counters, answer.values()));
    }

    /** Raises the counters to at least what is known, and gives their new totals. */
    Mono<Map<SpendCounter, BigDecimal>> raise(List<SpendCounter> counters, Function<SpendCounter, BigDecimal> known) {
        return redis.run(SETTLE, keysOf(counters), settlement(0, BigDecimal.ZERO, counters, known))
                .map(answer -> totals(counters, answer.values()));
    }

    Mono<Map<SpendCounter, BigDecimal>> read(List<SpendCounter> counters) {
        return redis.read(keysOf(counters)).map(values -> totals(counters, values));
    }

    private static List<String> settlement(
            long reserved, BigDecimal cost, List<SpendCounter> counters, Function<SpendCounter, BigDecimal> known) {
        List<String> arguments = new ArrayList<>(List.of(Long.toString(reserved), nanos(cost)));
        for (SpendCounter counter : counters) {
            Duration life = switch (counter.period()) {
                case DAY -> Duration.ofDays(2);
                case MONTH -> Duration.ofDays(33);
                case TOTAL -> Duration.ZERO;
            };
            arguments.addAll(List.of(Long.toString(life.toSeconds()), nanos(known.apply(counter))));
        }
        return arguments;
    }

    private static Map<SpendCounter, BigDecimal> totals(List<SpendCounter> counters, List<String> values) {
        Map<SpendCounter, BigDecimal> totals = new HashMap<>();
        for (int i = 0; i < counters.size(); i++) {
            totals.put(
                    counters.get(i),
                    values.get(i).isEmpty() ? BigDecimal.ZERO : new BigDecimal(values.get(i)).movePointLeft(DECIMALS));
        }
        return totals;
    }

    private static SpendCounter budgetedCounter(Payer payer, LocalDate day) {
        return SpendCounter.of(payer.holder(), requireNonNull(payer.budget()).period(), day);
    }

    private static List<String> keysOf(List<SpendCounter> counters) {
        return counters.stream().map(RedisSpendStore::keyOf).toList();
    }

    private static long leased(BigDecimal usd) {
        return Long.parseLong(nanos(usd.min(LARGEST_RESERVATION)));
    }

    private static String keyOf(SpendCounter counter) {
        return "spent:" + counter.period().label() + ":" + counter.start() + ":" + counter.holder();
    }

    private static String reservationsOf(Payer payer) {
        return "reserved:" + payer.holder();
    }

    private static String nanos(BigDecimal usd) {
        return usd.movePointRight(DECIMALS).setScale(0, RoundingMode.HALF_EVEN).toPlainString();
    }
}
