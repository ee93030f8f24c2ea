package io.drover.access;

import static java.util.Objects.requireNonNull;

import io.drover.catalog.Budget;
import io.drover.conversation.CallFailure;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Spend and reservations in Redis, in billionths of a dollar. Every script is also told what this replica knows to have been spent, so a Redis that has lost or missed something is made whole by the next call. Results are empty while Redis does not answer. */
final class SharedAccounts {
    /** @param refusal absent if it was granted */
    record Reservation(String replica, @Nullable CallFailure refusal) {}

    private static final RedisScript RESERVE = RedisScript.named("reserve");
    private static final RedisScript SETTLE = RedisScript.named("settle");
    private static final int DECIMALS = 9;

    private final Redis redis;

    SharedAccounts(Redis redis) {
        this.redis = redis;
    }

    /** @param payers each has a budget */
    Mono<Reservation> reserve(List<Payer> payers, BigDecimal usd, LocalDate day, Function<Counter, BigDecimal> known) {
        List<String> keys = new ArrayList<>();
        List<String> arguments = new ArrayList<>(List.of(nanos(usd)));
        for (Payer payer : payers) {
            Budget budget = requireNonNull(payer.budget());
            Counter counter = Counter.of(payer.holder(), budget.period(), day);
            keys.addAll(List.of(keyOf(counter), reservationsOf(payer)));
            arguments.addAll(List.of(nanos(budget.usd()), nanos(known.apply(counter))));
        }
        return redis.run(RESERVE, keys, arguments).map(answer -> {
            if (answer.values().isEmpty()) {
                return new Reservation(answer.replica(), null);
            }
            Payer payer = payers.get(Integer.parseInt(answer.values().get(0)));
            Budget budget = requireNonNull(payer.budget());
            return new Reservation(
                    answer.replica(),
                    answer.values().get(1).equals("spent")
                            ? BudgetRule.spent(payer, budget, day)
                            : BudgetRule.reserved(payer, budget));
        });
    }

    /**
     * Gives the counters' new totals.
     *
     * @param holders those with whom {@code reserved} was reserved, by {@code replica}
     * @param known what each counter held at least, before this cost
     */
    Mono<Map<Counter, BigDecimal>> settle(
            List<Counter> counters,
            BigDecimal cost,
            Function<Counter, BigDecimal> known,
            List<Payer> holders,
            String replica,
            BigDecimal reserved) {
        List<String> arguments = new ArrayList<>(List.of(replica, nanos(reserved), nanos(cost)));
        for (Counter counter : counters) {
            Duration life = switch (counter.period()) {
                case DAY -> Duration.ofDays(2);
                case MONTH -> Duration.ofDays(33);
                case TOTAL -> Duration.ZERO;
            };
            arguments.addAll(List.of(Long.toString(life.toSeconds()), nanos(known.apply(counter))));
        }
        List<String> keys = Stream.concat(
                        counters.stream().map(SharedAccounts::keyOf),
                        holders.stream().map(SharedAccounts::reservationsOf))
                .toList();
        return redis.run(SETTLE, keys, arguments).map(answer -> totals(counters, answer.values()));
    }

    Mono<Map<Counter, BigDecimal>> read(List<Counter> counters) {
        return redis.read(counters.stream().map(SharedAccounts::keyOf).toList())
                .map(values -> totals(counters, values));
    }

    private static Map<Counter, BigDecimal> totals(List<Counter> counters, List<String> values) {
        Map<Counter, BigDecimal> totals = new HashMap<>();
        for (int i = 0; i < counters.size(); i++) {
            totals.put(
                    counters.get(i),
                    values.get(i).isEmpty() ? BigDecimal.ZERO : new BigDecimal(values.get(i)).movePointLeft(DECIMALS));
        }
        return totals;
    }

    private static String keyOf(Counter counter) {
        return "spent:" + counter.period().label() + ":" + counter.start() + ":" + counter.holder();
    }

    private static String reservationsOf(Payer payer) {
        return "reserved:" + payer.holder();
    }

    private static String nanos(BigDecimal usd) {
        return usd.movePointRight(DECIMALS).setScale(0, RoundingMode.HALF_EVEN).toPlainString();
    }
}
