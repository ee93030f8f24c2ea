package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.IssuedKey;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the search for calls, and what a call's page says about a failure, in Chromium. */
class CallsPageIT extends BrowserTest {
    @BeforeEach
    void aModelWithAFallback() {
        configure("""
                providers:
                  - {name: first, type: openai-compatible, base-url: <first>, api-keys: [secret-a]}
                  - {name: second, type: openai-compatible, base-url: <second>, api-keys: [secret-b]}
                models:
                  - {name: wanted, deployments: [{provider: first}], fallbacks: [spare]}
                  - {name: spare, deployments: [{provider: second}]}
                teams: [{name: Searchers}]
                """);
    }

    @Test
    void aFailedCallIsFoundByTheProvidersRequestIdAndSaysWhyItFailed() {
        admin.post("/admin/deployments/wanted@first/disable", "");
        provider("second")
                .always(Script.status(400, "{\"error\":{\"message\":\"Not <b>that</b>.\"}}")
                        .header("x-request-id", "req-on-the-page"));
        drover.awaitRecord(client.chat("Wanted"));

        signIn("calls");
        browser.type("Call, trace, request or session id", "req-on-the-page", Keys.ENTER);
        awaitKeys("tester");
        browser.awaitText("tbody", "1 skipped");
        browser.clickFirst("tbody a");

        browser.awaitText("[role=alert]", "second: ", "Not <b>that</b>.");
        browser.awaitText(".detail-list", "Wanted", "Failed at", "second, with the fallback spare");
        browser.awaitText(".timeline", "status 400", "request req-on-the-page");
        browser.awaitText(".skipped", "first", "skipped: disabled", "An administrator has disabled it.");
    }

    @Test
    void aRevokedKeysRefusalOpensByItsCallId() {
        IssuedKey key = drover.issueKey("'name': 'taken-back'");
        key.revoke();
        String id = drover.awaitRecord(key.client().chat("wanted")).path("id").asString();

        signIn("calls");
        browser.type("Call, trace, request or session id", id, Keys.ENTER);

        browser.awaitText("main", "The key has been revoked.", "401 unauthenticated", "taken-back");
    }

    @Test
    void callsAreSearchedByTeamOutcomeAndLatencyAndTheExportFollowsWhatIsTyped() {
        provider("first").next(Script.status(200).pause(Duration.ofMillis(1100)).send(Sample.CHAT.reply()));
        drover.awaitRecord(drover.issueKey("'name': 'slow-one', 'team': 'Searchers'")
                .client()
                .chat("wanted"));
        drover.awaitRecord(drover.issueKey("'name': 'lost-one', 'team': 'Searchers'")
                .client()
                .chat("misspelt"));
        signIn("calls");

        browser.type("Team", "searchers", Keys.ENTER);
        awaitKeys("lost-one", "slow-one");
        browser.awaitText("tbody", "misspelt");
        browser.type("Took at least (s)", "1.05", Keys.ENTER);
        awaitKeys("slow-one");

        browser.type("Took at least (s)", "0");
        browser.clickFirst("[name=outcome] [value=failed]");
        browser.click("Export CSV");
        awaitKeys("lost-one");
        browser.eventually(() -> assertThat(downloads.resolve("calls.csv"))
                .content()
                .hasLineCount(2)
                .contains("lost-one"));
    }

    @Test
    void aLinkFromAKeyFindsItsCallsUnderEveryNameUntilAnotherIsTyped() {
        IssuedKey key = drover.issueKey("'name': 'earlier-name'");
        drover.awaitRecord(key.client().chat("wanted"));
        key.patch("'name': 'later-name'");
        drover.awaitRecord(key.client().chat("wanted"));

        signIn("calls?key_name=later-name&key_id=" + key.id());
        browser.type("Model", "wanted", Keys.ENTER);
        awaitKeys("later-name", "earlier-name");

        browser.type("Key", "earlier-name", Keys.ENTER);
        awaitKeys("earlier-name");
    }

    private static void awaitKeys(String... names) {
        browser.eventually(() -> assertThat(browser.evaluate(
                        "[...document.querySelectorAll('tbody td:nth-child(3)')].map((cell) => cell.textContent)"))
                .isEqualTo(List.of(names)));
    }
}
