package io.drover.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.CallFailure;
import io.drover.config.ConfigSnapshot;
import io.drover.config.ConfigSnapshots;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the order in which {@code auto} tries models, and the reasons that it gives. */
class ModelRankingTest {

    private static final ConfigSnapshot MODELS = ConfigSnapshots.of("""
        drover:
          providers: [{name: p, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [k]}]
          models:
        """
            + Stream.of("abcdefg".split("", 7))
                    .map(name -> "    - {name: " + name + ", deployments: [{provider: p}]}\n")
                    .collect(Collectors.joining()));

    /**
     * A candidate is written as its name, cost, latency and concern, with {@code ?} for an unknown
     * value.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a 3 ?, b 1 ?, c 2 ?     |       | 3 |     |   | abc    | a is the first model that fits
        a 3 ?, b 1 ?, c 2 ?     |       | 4 |     |   | bca    | b is the cheapest model that fits
        a ? ?, b 9 ?            |       | 5 |     |   | ba     | b is the cheapest
        a 3 ?, b 2 ?, c 1 ?     |       | 1 |     | 2 | bc     | a would cost about $3
        a ? ?, b 1 ?            |       | 3 |     | 2 | b      | a has no price
        a 1 900, b 1 100, c 1 5 |       | 3 | 100 |   | bca    | a has lately taken 900 ms
        a 1 900, b 1 ?          |       | 3 | 100 |   | ba     | b is the first
        a 1 900, b 1 500        |       | 3 | 100 |   | ba     | b is the fastest
        a 1 5 down, b 1 900     |       | 3 | 100 |   | ba     | a is down
        a 1 ? down, b 1 ? small |       | 3 |     |   | ab     | no other model is a surer choice
        a 1 5, b 2 900          | b 2 900 | 5 | 100 | | ba     | b is the model with which this session
        a 1 ?                   | c 1 ? | 3 |     |   | ca     | c is the model with which this session
        a 1 ?                   | c 1 ? down | 3 | |  | ac     | c is down
        a 1 ?                   | c 5 ? | 3 |     | 2 | a      | c would cost about $5
        a 1 ?, b 1 ?, c 1 ?, d 1 ?, e 1 ?, f 1 ?, g 1 ? | | 3 | | | abcdef | a is the first
        """)
    void ordersAndSaysWhy(
            String listed,
            @Nullable String affinityModel,
            int priority,
            @Nullable Long deadline,
            @Nullable BigDecimal maxCost,
            String order,
            String reason) {
        List<String> reasons = new ArrayList<>();

        List<ModelCandidate> ranked = ModelRanking.rank(
                candidates(listed),
                affinityModel == null ? null : candidate(affinityModel),
                new RoutingHints(null, priority, deadline, maxCost),
                reasons);

        assertThat(ranked.stream().map(ModelCandidate::name).collect(Collectors.joining()))
                .isEqualTo(order);
        assertThat(String.join(" ", reasons)).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a 3 ?, b 2 ?, c ? ? | The lowest estimate is $2, for b.
        a ? ?               | None of them has a price.
        """)
    void refusesWhenNoneIsWithinTheCostBound(String listed, String words) {
        assertThatThrownBy(() -> ModelRanking.rank(
                        candidates(listed), null, new RoutingHints(null, 3, null, BigDecimal.ONE), new ArrayList<>()))
                .isInstanceOf(CallFailure.class)
                .hasMessageContaining(words);
    }

    private static List<ModelCandidate> candidates(String listed) {
        return Stream.of(listed.split(", ", -1))
                .map(ModelRankingTest::candidate)
                .toList();
    }

    private static ModelCandidate candidate(String text) {
        List<String> words = List.of(text.split(" ", -1));
        return new ModelCandidate(
                MODELS.modelNames().find(words.get(0)).orElseThrow().model(),
                words.get(1).equals("?") ? null : new BigDecimal(words.get(1)),
                words.get(2).equals("?") ? null : Double.valueOf(words.get(2)),
                words.stream().skip(3).map(concern -> "is " + concern).toList());
    }
}
