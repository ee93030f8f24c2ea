package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.IdentityProvider;
import io.drover.testing.RunningDrover;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Does each role's first day in Chromium, signed in through an OpenID provider, with Drover below a path prefix. */
class PeopleIT {
    private static final String SIGN_ON = "Sign in with single sign-on";

    @TempDir
    static Path folder;

    @TempDir
    static Path downloads;

    private static IdentityProvider identity;
    private static ScriptedProvider provider;
    private static RunningDrover drover;
    private static Browser browser;
    private static String url;
    private static TestClient admin;

    @BeforeAll
    static void start() {
        browser = Browser.borrow(downloads);
        identity = new IdentityProvider();
        provider = new ScriptedProvider();
        drover = RunningDrover.start(folder, file(500));
        url = "http://127.0.0.1:" + drover.port() + "/llm";
        admin = new TestClient(url).key(RunningDrover.ADMIN_KEY);
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {browser, drover, provider, identity}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @AfterEach
    void theConsoleIsClean() {
        assertThat(browser.takeConsoleMessages()).isEmpty();
    }

    @Test
    void aMemberMakesAKeyGetsItsSnippetAndSeesTheirOwnSpend() {
        call(issue("'name': 'not-theirs'"), "m");
        signIn("", "member@example.com", "staff");
        browser.awaitText("main", "You have no key yet", "$0.00 of $50.00 this week");
        assertThat(views()).containsExactly("Home", "Overview", "Reports", "Calls", "Keys", "Playground", "Connect");

        browser.click("Create a key");
        browser.type("Name", "laptop", Keys.ENTER);
        String secret = browser.awaitText("dialog pre", "drv-");
        browser.click("Claude Code");
        browser.awaitText("dialog", "export DROVER_KEY=" + secret, "ANTHROPIC_BASE_URL=" + url, "claude --model m");
        assertThat(browser.evaluate("document.querySelector('dialog select').textContent"))
                .as("the models offered")
                .isEqualTo("m");
        browser.click("Done");
        browser.awaitText("[data-key=keys]", "laptop", "Rotate");

        call(secret, "m");
        browser.awaitText("[data-key=calls]", "laptop");
        browser.eventually(() ->
                assertThat(browser.awaitText("[data-key=spend]", "of $50.00")).doesNotContain("$0.00 of"));
        assertThat(browser.awaitText("main", "laptop")).doesNotContain("not-theirs");
        browser.click("Playground");
        browser.type("Prompt", "Hello");
        browser.click("Send");
        browser.awaitText("[data-key=call]", "Cost", "p ok");
        browser.click("Overview");
        browser.awaitText(".tiles", "Spend");

        browser.click("Keys");
        browser.click("Edit laptop");
        browser.type("Tags", "research", Keys.ENTER);
        browser.awaitText("main", "tagged research");
        browser.click("Rotate laptop");
        browser.choose("The old secret stops working", "in an hour");
        browser.click("Rotate");
        String rotated = browser.awaitText("dialog pre", "drv-");
        browser.click("Done");
        browser.awaitText("main", "old secret works until");
        assertThat(rotated).isNotEqualTo(secret);
        call(rotated, "m");
        call(secret, "m");

        browser.reload();
        browser.click("Playground");
        browser.type("Your key", rotated, Keys.ENTER);
        browser.awaitText("main", "billed to your key");
        browser.click("Sign out");
        browser.awaitText("main", SIGN_ON);
        browser.reload();
        browser.awaitText("main", SIGN_ON);
    }

    @Test
    void aTeamsAdminSeesTheTeamAndRunsItsKeys() {
        String secret = issue("'name': 'indexer', 'team': 'search', 'owner': 'developer@example.com'");
        call(secret, "m");
        signIn("", "lead@example.com", "search-leads");
        assertThat(views()).contains("Teams").doesNotContain("Audit", "Users", "Models", "Providers");

        browser.click("Team search");
        browser.awaitText("main", "of $200.00 this month", "Spend by owner", "developer@example.com", "indexer");
        browser.click("Create a key");
        browser.type("Name", "crawler", Keys.ENTER);
        browser.click("Done");
        browser.click("Edit crawler");
        browser.type("Budget in USD", "20", Keys.ENTER);
        browser.awaitText("[data-key=keys]", "of $20.00 this month");
        browser.click("Revoke indexer");
        browser.click("Revoke");
        browser.awaitText("#toasts", "revoked");
        assertThat(new TestClient(url).key(secret).chat("m").status()).isEqualTo(401);

        browser.click("Download statement");
        awaitDownload("statement", "developer@example.com");
    }

    @Test
    void aViewerSeesTheMoneyAndNoControls() {
        String secret = issue("'name': 'chat-ui', 'team': 'support', 'tags': ['helpdesk']");
        call(new TestClient(url).key(secret).header("x-drover-user", "customer-7"), "m");
        call(new TestClient(url).key(secret).header("x-drover-user", "customer-8"), "restricted");
        signIn("reports", "finance@example.com", "finance");
        browser.awaitText("[data-key=report]", "Spend by team and model", "support", "restricted");
        assertThat(views())
                .containsExactly(
                        "Overview", "Reports", "Calls", "Keys", "Teams", "Providers", "Tools", "Guardrails", "Audit");

        browser.choose("Group by", "End user");
        browser.type("Tag", "helpdesk", Keys.ENTER);
        browser.awaitText("[data-key=report]", "Spend by end user and model", "customer-8", "for 2 calls");
        browser.click("Export CSV");
        awaitDownload("usage", "customer-8");
        browser.click("customer-7");
        assertThat(browser.awaitText("main", "for customer-7")).doesNotContain("customer-8");
        browser.clickFirst("tbody a");
        assertThat(browser.awaitText("main", "End user", "customer-7", "helpdesk"))
                .doesNotContain("Prompt and reply");

        for (String view : List.of("Keys", "Teams", "Providers")) {
            browser.click(view);
            browser.awaitText("h1", view);
            browser.awaitText("main table", view.equals("Providers") ? "restricted" : "support");
            assertThat(browser.evaluate("document.querySelectorAll('main button').length"))
                    .as("buttons in %s", view)
                    .isEqualTo(0L);
        }
    }

    @Test
    void anAdminSetsUpAModelATeamAndAKeyAndReadsItAllInTheAuditTrail() throws Exception {
        signIn("models", "admin@example.com", "platform");
        browser.awaitText("[data-key=restricted]", "Set in the configuration");
        browser.click("Create a model");
        browser.type("Its name there", "upstream");
        browser.type("Input price", "1");
        browser.type("Output price", "4");
        browser.type("Name", "added", Keys.ENTER);
        browser.click("Edit added");
        browser.type("Output price", "5", Keys.ENTER);
        browser.awaitText("[data-key=added]", "as upstream", "$1.00 in, $5.00 out");

        browser.click("Teams");
        browser.click("Create a team");
        browser.type("Models", "added");
        browser.type("Budget in USD", "30");
        browser.choose("Budget period", "each week");
        browser.type("Name", "data science", Keys.ENTER);
        browser.click("Edit data science");
        browser.type("Budget in USD", "40", Keys.ENTER);
        browser.awaitText("[data-key='data science']", "of $40.00 this week");

        browser.click("data science");
        browser.awaitText("main", "Team data science", "The team has no keys");
        browser.click("Keys");
        browser.click("Bring a key in");
        browser.type("Existing key", "sk-from-the-old-gateway");
        browser.type("Team", "data science");
        browser.type("Tags", "legacy, batch");
        browser.click("Rate limits and other bounds");
        browser.type("End-user budget in USD", "2");
        browser.type("Name", "moved", Keys.ENTER);
        browser.awaitText("[data-key=keys]", "tagged legacy, batch", "$2.00 each month for an end user");
        call("sk-from-the-old-gateway", "added");
        browser.click("Home");
        browser.click("Create a key");
        browser.type("Name", "own-laptop", Keys.ENTER);
        browser.click("Done");
        assertThat(browser.awaitText("[data-key=keys]", "own-laptop")).doesNotContain("moved");
        browser.click("Models");
        browser.click("Create a model");
        browser.type("Name", "mistake", Keys.ENTER);
        browser.click("Delete mistake");
        browser.click("Delete");
        browser.awaitText("#toasts", "The model is deleted.");

        Files.writeString(drover.file(), file(600));
        assertThat(admin.post("/admin/reload", "").status()).isEqualTo(200);
        browser.click("Audit");
        browser.awaitText(
                "main",
                "admin@example.com changed the team data science",
                "budget: from $30.00 each week to $40.00 each week",
                "admin@example.com created the key moved",
                "reloaded the configuration",
                "from 500 to 600");

        browser.resize(360);
        for (String view : List.of("Home", "Reports", "Teams", "Users", "Models", "Audit")) {
            browser.click(view);
            browser.awaitText("h1", view);
            browser.eventually(() -> assertThat(
                            browser.evaluate(
                                    "!document.querySelector('.loading') && document.documentElement.scrollWidth <= innerWidth"))
                    .as("%s fits a phone", view)
                    .isEqualTo(true));
        }
    }

    @Test
    void aSessionThatEndsLeadsBackToSignInAndAnAdminManagesItsUser() {
        signIn("", "leaver@example.com", "staff");
        assertThat(admin.send("PATCH", "/admin/users/leaver@example.com", "{\"disabled\":true}")
                        .status())
                .isEqualTo(200);
        browser.awaitText("main", "Your session has ended", SIGN_ON);
        assertThat(browser.takeConsoleMessages()).allMatch(line -> line.contains("401"));

        browser.type("Admin key", RunningDrover.ADMIN_KEY, Keys.ENTER);
        browser.click("Users");
        browser.awaitText("main", "leaver@example.com disabled");
        browser.click("Enable leaver@example.com");
        browser.click("Budget leaver@example.com");
        browser.type("Budget in USD", "75", Keys.ENTER);
        browser.awaitText("main", "of $75.00 this week");
        browser.click("Disable leaver@example.com");
        browser.click("Disable");
        browser.awaitText("main", "leaver@example.com disabled");
    }

    private static String file(int supportRpm) {
        String signIn = identity.settings(
                "admins: [platform]",
                "viewers: [finance]",
                "members: [staff]",
                "member-terms: {budget: {usd: 50, period: week}, models: [m], max-keys: 5}");
        return RunningDrover.configFile(signIn + """
                        providers: [{name: p, type: openai-compatible, base-url: '%s', api-keys: [provider-secret]}]
                        models:
                          - {name: m, deployments: [{provider: p}], price: {input: 2000, output: 10000}}
                          - {name: restricted, deployments: [{provider: p}], price: {input: 5000, output: 25000}}
                        teams:
                          - {name: search, admins: [search-leads], budget: {usd: 200, period: month}}
                          - {name: support, rpm: %d}
                        """.formatted(provider.url(), supportRpm))
                + "spring.webflux.base-path: /llm\n";
    }

    private static void signIn(String view, String email, String group) {
        identity.next(email, group);
        browser.open(url + "/ui#/" + view);
        browser.click(SIGN_ON);
        browser.awaitText(".person", email);
    }

    private static List<String> views() {
        return browser.awaitText("nav", "Overview").lines().toList();
    }

    private static String issue(String fields) {
        return admin.post("/admin/keys", "{" + fields.replace('\'', '"') + "}")
                .json()
                .path("secret")
                .asString();
    }

    private static void call(String secret, String model) {
        call(new TestClient(url).key(secret), model);
    }

    /** Makes a call, and waits until the ledger has it. */
    private static void call(TestClient caller, String model) {
        ClientResponse reply = caller.chat(model);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        browser.eventually(() -> assertThat(admin.get("/admin/calls/" + reply.header("x-drover-call-id"))
                        .status())
                .isEqualTo(200));
    }

    private static void awaitDownload(String kind, String text) {
        browser.eventually(() -> {
            try (Stream<Path> files = Files.list(downloads)) {
                assertThat(files.filter(file -> file.getFileName().toString().matches(kind + ".*\\.csv")))
                        .singleElement()
                        .satisfies(file -> assertThat(file).content().contains(text));
            }
        });
    }
}
