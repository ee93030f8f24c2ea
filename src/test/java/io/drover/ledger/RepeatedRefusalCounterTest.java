package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.store.Database;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.NoonClock;
import io.drover.testing.TestClient;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks that a flood of refusals is counted without a row for each. */
class RepeatedRefusalCounterTest extends GatewayTest {
    private static final int REFUSED = 1200;

    @Test
    void refusalsPastTheFirstThousandAreCountedWithoutRowsOfTheirOwn() {
        serve("openai");
        IssuedKey key = drover.issueKey("'name': 'insistent', 'budget': {'usd': 0, 'period': 'total'}");
        TestClient caller = key.client().header("user-agent", "looping/1");
        Instant before = NoonClock.now().minusMillis(1);

        assertThat(IntStream.range(0, REFUSED)
                        .map(n -> caller.header("x-drover-session", "insisting-" + n)
                                .chat("m")
                                .status()))
                .containsOnly(402);

        for (String span : List.of("", "&from=" + before, "&from=" + before + "&to=" + NoonClock.now())) {
            await().untilAsserted(() -> assertThat(
                            admin.get("/admin/usage?group_by=key" + span).rows("group", "calls", "errors"))
                    .contains("insistent " + REFUSED + " " + REFUSED));
        }
        assertThat(admin.get("/admin/usage?group_by=client").rows("group", "calls"))
                .contains("looping " + REFUSED);
        assertThat(count("calls WHERE key_name = 'insistent'")).isBetween(1000, 1003);
        assertThat(count("usage_totals WHERE dimension = 'session' AND grain = 'day' AND name LIKE 'insisting-%'"))
                .isBetween(1010, 1013);

        key.patch("'budget': null");
        assertThat(drover.awaitRecord(caller.chat("m")).path("status").asInt()).isEqualTo(200);
        assertThat(drover.awaitRecord(caller.chat("absent")).path("status").asInt())
                .isEqualTo(404);
    }

    private int count(String rows) {
        return drover.bean(Database.class)
                .jdbc()
                .sql("SELECT COUNT(*) FROM " + rows)
                .query(Integer.class)
                .single();
    }
}
