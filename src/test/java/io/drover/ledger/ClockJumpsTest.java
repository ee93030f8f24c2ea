package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.IssuedKey;
import io.drover.testing.RunningDrover;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.SettableClock;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that a jump of the system clock renews no budget and deletes no call. Each budget here pays for one call. */
class ClockJumpsTest {
    private static final String NOW = "2027-03-10T12:00:00Z";
    private static final String A_YEAR_AHEAD = "2028-03-10T12:00:00Z";

    private final SettableClock clock = new SettableClock(NOW);
    private final ScriptedProvider provider = new ScriptedProvider();
    private final String file = RunningDrover.configFile("""
        providers: [{name: p, type: openai, base-url: '%s', api-keys: [k]}]
        models: [{name: m, deployments: [{provider: p}], price: {input: 2, output: 10}}]
        retention: 6h
        keys:
          - {name: before, secret: before, budget: {usd: 0.00007, period: month}}
          - {name: during, secret: during, budget: {usd: 0.00007, period: day}}
        """.formatted(provider.url()));

    @AfterEach
    void stop() {
        provider.close();
    }

    @Test
    void aJumpRenewsNoBudgetAndDeletesNoCallEvenAcrossARestart(@TempDir Path folder) {
        ClientResponse first;
        try (RunningDrover drover = RunningDrover.start(folder, clock, file)) {
            first = call(drover, "before");
            drover.awaitRecord(first);

            clock.set(A_YEAR_AHEAD);
            assertThat(call(drover, "during").status()).isEqualTo(200);
            assertSpentAndKept(drover, first);

            clock.set("2026-03-10T12:00:00Z");
            assertSpentAndKept(drover, first);
        }

        clock.set(A_YEAR_AHEAD);
        try (RunningDrover drover = RunningDrover.start(folder, clock, file)) {
            assertSpentAndKept(drover, first);

            clock.set(NOW);
            assertSpentAndKept(drover, first);
            assertThat(drover.admin().get("/admin/usage?group_by=day").rows("group", "cost_usd"))
                    .containsExactly("2027-03-10 0.00014");
        }
    }

    @Test
    void aStepOfADayDeletesNothingAndItsSpendCountsWhenItIsTakenBack(@TempDir Path folder) {
        try (RunningDrover drover = RunningDrover.start(folder, clock, file)) {
            ClientResponse first = call(drover, "before");
            IssuedKey expired = drover.issueKey("'name': 'brief', 'expires_at': '2027-03-10T12:00:01Z'");
            IssuedKey paced = drover.issueKey("'name': 'paced', 'tpm': 1");
            assertThat(paced.client().chat("m").status()).isEqualTo(200);

            clock.set("2027-03-11T12:00:00Z");
            drover.awaitRecord(call(drover, "during"));
            assertSpentAndKept(drover, first);
            assertThat(paced.client().chat("m").status()).isEqualTo(429);

            clock.set("2027-03-10T12:00:05Z");
            await().until(() -> drover.anonymous()
                            .key("during")
                            .get("/v1/me")
                            .json()
                            .at("/spend/day_usd")
                            .asDouble()
                    > 0);
            assertSpentAndKept(drover, first);

            clock.set("2026-03-10T12:00:00Z");
            assertThat(expired.client().chat("m").status()).isEqualTo(401);
        }
    }

    private static void assertSpentAndKept(RunningDrover drover, ClientResponse first) {
        drover.bean(RetentionJob.class).prune();
        assertThat(call(drover, "before").status()).isEqualTo(402);
        assertThat(call(drover, "during").status()).isEqualTo(402);
        assertThat(drover.admin()
                        .get("/admin/calls/" + first.header("x-drover-call-id"))
                        .status())
                .isEqualTo(200);
    }

    private static ClientResponse call(RunningDrover drover, String secret) {
        return drover.anonymous().key(secret).chat("m");
    }
}
