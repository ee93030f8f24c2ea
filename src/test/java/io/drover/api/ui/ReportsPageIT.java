package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.IssuedKey;
import io.drover.testing.NoonClock;
import io.drover.testing.Script;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests in Chromium what Overview and Keys say about periods, teams and keys. */
class ReportsPageIT extends BrowserTest {
    @Test
    void theRootLeadsToTheDashboard() {
        browser.open("http://127.0.0.1:" + drover.port() + "/");

        browser.awaitText("main", "Admin key");
        assertThat(browser.evaluate("location.pathname")).isEqualTo("/ui");
    }

    @Test
    void aPeriodThatCannotBeShowsAMessageAndNoMoney() {
        serve("openai");
        drover.awaitRecord(client.chat("m"));
        signIn("overview");
        browser.click("Dates");
        browser.awaitText(".tiles", "Spend");

        browser.evaluate("document.querySelector('[name=to]').focus()");
        browser.press("1131");
        browser.awaitText("[role=alert]", "The last day is incomplete, or is not in the calendar.");
        assertThat(browser.evaluate("document.querySelector('.tiles')")).isNull();

        browser.evaluate("location.hash = '#/overview?from=2026-11-02&to=2026-11-01'");
        browser.awaitText("[role=alert]", "The last day is before the first.");
        browser.evaluate("location.hash = '#/overview?from=2026-11-31&to=2026-12-05'");
        browser.awaitText("[role=alert]", "The first day is incomplete, or is not in the calendar.");

        browser.click("Today");
        browser.awaitText(".tiles", "Spend");
    }

    @Test
    void aTeamIsOneRowInAnyLetterCaseAndItsCsvSaysThePeriod() {
        serve("openai");
        spendMuch(drover.issueKey("'name': 'upper', 'team': 'Lab'"));
        spendMuch(drover.issueKey("'name': 'lower', 'team': 'lab'"));

        signIn("overview?period=today&by=team");
        assertThat(browser.awaitText(".breakdown", "Lab", "$4.00")).doesNotContain("\nlab");
        browser.click("Export as CSV");

        LocalDate today = NoonClock.today();
        browser.eventually(() -> assertThat(downloads.resolve("usage-by-team-from-%1$s-to-%1$s.csv".formatted(today)))
                .content()
                .contains("Lab,%1$s,%1$s".formatted(today)));
    }

    @Test
    void aRenamedKeyKeepsItsCallsAndTwoKeysOfOneNameStayApart() {
        serve("openai");
        IssuedKey renamed = drover.issueKey("'name': 'old-name'");
        IssuedKey other = drover.issueKey("'name': 'twin'");
        String call = spendMuch(renamed);
        String otherCall = spendMuch(other);
        renamed.patch("'name': 'twin'");
        other.revoke();

        assertThat(admin.get("/admin/usage?group_by=key_id").rows("group", "name", "calls"))
                .contains(renamed.id() + " twin 1", other.id() + " twin 1");
        assertThat(admin.get("/admin/usage?group_by=key").rows("group", "calls"))
                .contains("old-name 1", "twin 1");

        for (String view : List.of("overview?by=key", "keys?search=twin&revoked=true")) {
            signIn(view);
            assertThat(browser.awaitText("table", labelOf(renamed), labelOf(other)))
                    .doesNotContain("old-name");
            browser.click(labelOf(renamed));
            browser.eventually(() -> assertThat(browser.evaluate("document.querySelector('main').innerHTML"))
                    .asString()
                    .contains(call)
                    .doesNotContain(otherCall));
        }
    }

    @Test
    void aKeyThatItsTeamsBudgetBlocksLooksBlockedAndTheSearchStaysInTheLink() {
        serve("openai", "teams: [{name: Overdrawn, budget: {usd: 1, period: total}}]");
        spendMuch(drover.issueKey("'name': 'spender', 'team': 'Overdrawn'"));
        IssuedKey idle =
                drover.issueKey("'name': 'bystander', 'team': 'overdrawn', 'budget': {'usd': 5, 'period': 'day'}");
        assertThat(idle.client().chat("m").status()).isEqualTo(402);

        signIn("keys");
        browser.awaitText("main", "spender");
        browser.clickFirst("input[type=search]");
        browser.press("bystander");
        browser.eventually(() -> assertThat(browser.evaluate("location.hash")).isEqualTo("#/keys?search=bystander"));
        browser.reload();
        assertThat(browser.awaitText("[data-key=keys]", "bystander", "blocked by team budget"))
                .doesNotContain("spender");
        assertThat(browser.evaluate("document.querySelector('input[type=search]').value"))
                .isEqualTo("bystander");

        serve("openai", "teams: [{name: Overdrawn, budget: {usd: 100, period: total}}]");
        assertThat(admin.get(idle.path()).json().get("blocked_by").isNull()).isTrue();
        assertThat(idle.patch("'budget': {'usd': 0, 'period': 'day'}")
                        .json()
                        .path("blocked_by")
                        .asString())
                .isEqualTo("key");
        browser.click("Overview");
        browser.awaitText("main", "Budgets", "blocked by its budget");
    }

    @Test
    void theCallsCsvSaysWhichModelEachPartOfAFailoversCostBelongsTo() {
        configure("""
                providers:
                  - {name: a, type: openai, base-url: <a>, api-keys: [secret-a]}
                  - {name: b, type: openai, base-url: <b>, api-keys: [secret-b]}
                models:
                  - {name: empty, deployments: [{provider: a}], fallbacks: [standby], price: {input: 2, output: 10}}
                  - {name: standby, deployments: [{provider: b}], price: {input: 2, output: 10}}
                """);
        provider("a").always(Script.ok("{\"choices\":[],\"usage\":{\"prompt_tokens\":500,\"completion_tokens\":0}}"));
        drover.awaitRecord(client.chat("empty"));
        String lost = admin.get("/admin/usage?model=empty").rows("cost_usd").get(0);
        String answered =
                admin.get("/admin/usage?model=standby").rows("cost_usd").get(0);

        signIn("calls?model=standby&from=" + NoonClock.today());
        browser.click("Export CSV");

        browser.eventually(() -> assertThat(downloads.resolve("calls-from-" + NoonClock.today() + ".csv"))
                .content()
                .contains(",model_cost_usd,other_model_costs", "," + answered + ",empty=" + lost));
    }

    /** Makes a call that costs two dollars, so that it leads the tables of the shared ledger, and returns its id. */
    private String spendMuch(IssuedKey key) {
        provider("p").next(Script.ok("""
                {"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":0,"completion_tokens":200000}}"""));
        return drover.awaitRecord(key.client().chat("m")).path("id").asString();
    }

    private static String labelOf(IssuedKey twin) {
        return "twin (…" + twin.id().substring(twin.id().length() - 6) + ")";
    }
}
