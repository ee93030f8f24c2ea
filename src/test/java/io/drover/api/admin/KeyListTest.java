package io.drover.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Digests;
import io.drover.store.Database;
import io.drover.testing.ClientResponse;
import io.drover.testing.RunningDrover;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests listing more keys than are read from the database at once. Every tenth key is revoked, and
 * two have a budget.
 */
class KeyListTest {
    private static final int KEYS = 4500;
    private static final List<String> OLDEST_FIRST = Stream.concat(
                    Stream.of("config:first", "config:second"),
                    IntStream.range(0, KEYS).mapToObj(KeyListTest::idOf))
            .toList();
    private static RunningDrover drover;

    @BeforeAll
    static void start(@TempDir Path folder) {
        drover = RunningDrover.start(folder, RunningDrover.configFile("""
                providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]
                keys: [{name: first, secret: first-secret, team: Équipe}, {name: second, secret: second-secret}]
                """));
        Database database = drover.bean(Database.class);
        database.inTransaction(() -> {
            database.batch(
                    "INSERT INTO client_keys VALUES (?, 'client', ?, ?, 1, NULLIF(?, 0), 1, '{}')",
                    IntStream.range(0, KEYS).boxed().toList(),
                    n -> List.of(
                            idOf(n), Digests.sha256Hex("drv-" + n), "{\"name\":\"n" + n + "\"}", n % 10 == 0 ? 1 : 0));
            database.jdbc().sql("UPDATE key_revision SET latest = 1").update();
        });
        change(7, "{'budget': {'usd': 0, 'period': 'day'}}");
        change(8, "{'budget': {'usd': 5, 'period': 'day'}, 'team': 'ÉQUIPE'}");
    }

    @AfterAll
    static void stop() {
        drover.close();
    }

    @Test
    void aCallerWhoAsksForNoPageGetsAllAsTheyAreRead() {
        ClientResponse all = list("");

        assertThat(all.rows("id")).isEqualTo(OLDEST_FIRST);
        assertThat(all.json().propertyNames()).containsExactly("data");
        assertThat(all.header("transfer-encoding")).isEqualTo("chunked");
        assertThat(all.json().at("/data/10"))
                .isEqualTo(drover.admin().get("/admin/keys/" + idOf(8)).json());
        assertThat(list("search=nobody").body()).isEqualTo("{\"data\":[]}");
    }

    @Test
    void pagesGiveEachKeyOnceNewestFirst() {
        List<String> ids = new ArrayList<>();
        String next = "";
        do {
            // The seventh page ends between the two configured keys.
            ClientResponse page = list("limit=643&before=" + next);
            assertThat(page.rows("id")).hasSizeBetween(1, 643);
            ids.addAll(page.rows("id"));
            next = page.json().path("next").asString("");
        } while (!next.isEmpty());

        Collections.reverse(ids);
        assertThat(ids).isEqualTo(OLDEST_FIRST);
        assertThat(list("limit=1001").status()).isEqualTo(400);
    }

    @Test
    void keysAreFoundByNameTeamOrId() {
        assertThat(list("search=%C3%A9quipe&limit=5").rows("name")).containsExactly("n8", "first");
        assertThat(list("search=N4499").rows("name")).containsExactly("n4499");
        assertThat(list("search=key_0002&revoked=false&limit=20").rows("name"))
                .hasSize(9)
                .doesNotContain("n20");
    }

    @Test
    void theBudgetsThatAreMostSpentComeFirst() {
        assertThat(list("most_spent=true").rows("name")).containsExactly("n7", "n8");
        assertThat(list("most_spent=true&limit=1").rows("name")).containsExactly("n7");
    }

    @Test
    void keysThatShareARevisionAreAllLoaded() {
        assertThat(IntStream.range(0, 100).map(n -> n * 44 + 1))
                .allSatisfy(n -> assertThat(
                                drover.anonymous().key("drv-" + n).get("/v1/me").status())
                        .isEqualTo(200));
    }

    private static void change(int number, String fields) {
        assertThat(drover.admin()
                        .send("PATCH", "/admin/keys/" + idOf(number), fields)
                        .status())
                .isEqualTo(200);
    }

    private static ClientResponse list(String query) {
        return drover.admin().get("/admin/keys?" + query);
    }

    private static String idOf(int number) {
        return "key_%05d".formatted(number);
    }
}
