package io.drover.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Operation;
import io.drover.model.Model;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests which targets a call's plan holds, and in what order. */
class RoutePlannerTest {

    private final PlannerFixture replica = new PlannerFixture(
            "{name: m, context-window: 1000, deployments: [{provider: a}, {provider: b, weight: 0}], fallbacks: [f]}",
            "{name: f, deployments: [{provider: c}], fallbacks: [g]}",
            "{name: g, deployments: [{provider: d}]}");

    @Test
    void keysComeBeforeDeploymentsBeforeFallbacksWhoseOwnAreNotFollowed() {
        assertThat(replica.keys(PlannerFixture.call(null, null))).containsExactly("a1", "a2", "b1", "c1");
    }

    @ParameterizedTest
    @EnumSource(names = {"EMBED", "COUNT_TOKENS"})
    void embeddingsAndTokenCountsNeverFallBack(Operation operation) {
        assertThat(replica.keys(PlannerFixture.routingRequest(operation, 10, null, null, any -> true)))
                .containsExactly("a1", "a2", "b1");
    }

    @ParameterizedTest
    @CsvSource({"f, a1 a2 b1", "a, b1 c1"})
    void aModelOrProviderThatTheKeyMayNotUseIsLeftOut(String barred, String keys) {
        assertThat(String.join(
                        " ",
                        replica.keys(PlannerFixture.routingRequest(
                                Operation.GENERATE, 10, null, null, name -> !name.equals(barred)))))
                .isEqualTo(keys);
    }

    @Test
    void aModelThatIsSurelyTooSmallComesLastButIsNotRuledOut() {
        assertThat(replica.keys(PlannerFixture.routingRequest(Operation.GENERATE, 5000, null, null, any -> true)))
                .containsExactly("c1", "a1", "a2", "b1");
    }

    @Test
    void aCallThatContinuesAResponseCanReachACanaryOutOfTurn() {
        PlannerFixture trial =
                new PlannerFixture("{name: m, deployments: [{provider: b}, {provider: c, canary: {percent: 25}}]}");

        assertThat(trial.keys(PlannerFixture.call(null, "resp_1"))).containsExactly("b1", "c1");
    }

    @Test
    void aModelIsEstimatedAtItsMostExpensiveDeployment() {
        PlannerFixture priced = new PlannerFixture(
                "{name: m, price: {input: 0, output: 1}, deployments: [{provider: b}, {provider: c, price: {input: 0, output: 50}}]}");
        RoutingRequest call = PlannerFixture.call(null, null);
        Model model = priced.plan(call).get(0).model();

        assertThat(ModelCandidate.of(model, model.deployments(), call, priced.deployments, Instant.EPOCH)
                        .costUsd())
                .isEqualByComparingTo("0.05");
    }
}
