package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GoogleAccount;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what the dashboard says of providers that are broken in various ways. */
class ProvidersPageIT extends BrowserTest {
    private static final Script MODEL_LIST = Script.ok("{\"object\":\"list\",\"data\":[]}");

    /** A provider key's cooldown survives a reload, so each test has a key of its own. */
    private final String secret = UUID.randomUUID().toString();

    @Test
    void eachWayOfFailingShowsWithItsErrorAndOverviewCountsThem(@TempDir Path folder) throws IOException {
        List<String> names = List.of("missing", "forbidden", "refused", "empty", "limited", "hung", "picky", "cloud");
        provider("missing").always(error(404, "No such <b>model</b>."));
        provider("forbidden").always(error(403, "Not in your region."));
        provider("refused").always(error(401, "Bad key " + secret));
        provider("empty").always(error(402, "Add credit."));
        provider("limited").always(error(429, "Slow down.").header("retry-after", "300"));
        provider("hung").always(Script.stream().stall());
        provider("picky").next(Script.ok(Sample.CHAT.reply())).always(error(400, "Not that prompt."));
        provider("tokens").always(Script.status(400, "{\"error\":\"invalid_grant\"}"));
        Path account = Files.writeString(
                folder.resolve("account.json"),
                GoogleAccount.keyFile("broken", provider("tokens").url()));
        String settings = """
                providers: [%s, {name: cloud, type: vertex, project: acme, base-url: <cloud>, credentials: {file: '%s'}}]
                models: %s
                """.formatted(
                String.join(
                        ", ",
                        names.subList(0, 7).stream().map(this::providerEntry).toList()),
                account,
                names.stream().map(ProvidersPageIT::modelEntry).toList());
        configure(settings);

        for (String name : names) {
            IntStream.range(0, 4).forEach(i -> client.chat(name));
        }
        signIn("providers");

        awaitRow("missing@missing", "failing", "last 4 calls", "model missing", "No such <b>model</b>.");
        awaitRow("forbidden@forbidden", "failing", "key forbidden", "Not in your region.");
        assertThat(awaitRow("refused@refused", "failing", "key refused", "Bad key"))
                .doesNotContain(secret);
        awaitRow("empty@empty", "failing", "out of money", "Add credit.");
        awaitRow("limited@limited", "failing", "rate limited", "paused for");
        assertThat(awaitRow("hung@hung", "failing", "timeout")).doesNotContain("whole reply");
        awaitRow("cloud@cloud", "failing", "no credentials", "invalid_grant");
        assertThat(awaitRow("picky@picky", "healthy", "whole reply")).doesNotContain("Last error");
        browser.awaitText("[data-key='empty@empty'] time", ":");

        provider("limited").always(Sample::answer);
        browser.click("Reset limited@limited");
        assertThat(awaitRow("limited@limited", "idle")).doesNotContain("paused");
        assertThat(client.chat("limited").status()).isEqualTo(200);

        configure(settings + "keep-provider-messages: false");
        client.chat("missing");
        assertThat(admin.get("/admin/deployments").body())
                .contains("model_missing", "total-timeout")
                .doesNotContain("No such", "Add credit");

        browser.click("Overview");
        browser.awaitText("main", "Of 8 deployments, 6 failing", "missing@missing (model missing)");
    }

    @Test
    void aConnectionTestClaimsOnlyWhatItChecked() {
        provider("strict")
                .always(request -> ("Bearer " + secret).equals(request.header("authorization"))
                        ? MODEL_LIST
                        : error(401, "Bad key."));
        provider("open").always(MODEL_LIST);
        provider("site").always(Script.ok("<!doctype html><title>Welcome</title>"));
        provider("bare").always(Script.status(404));
        configure("""
                providers:
                  - {name: strict, type: openai-compatible, base-url: <strict>, api-keys: [%s, 'wrong-1,wrong-2']}
                  - %s
                  - %s
                  - %s
                  - {name: aws, type: bedrock, region: eu-west-1, base-url: <aws>, credentials: {access-key-id: AKID, secret-access-key: wrong}}
                models: [{name: m, deployments: [{provider: strict}, {provider: open}, {provider: site}, {provider: bare}, {provider: aws}]}]
                """.formatted(secret, providerEntry("open"), providerEntry("site"), providerEntry("bare")));
        signIn("providers");

        testConnection("strict", "Passed for entry 1 of api-keys", "Failed for key 2 in entry 2 of api-keys");
        testConnection("open", "Not checked", "for a made-up key too");
        testConnection("site", "Failed", "something other than a list of models");
        testConnection("bare", "the key was not checked");
        testConnection("aws", "Not checked", "has credentials, but sent nothing");
    }

    @Test
    void disablingSurvivesADoubleClickAndAnEditAndWarnsOfTheLastDeployment() {
        configureDeployments("{provider: p, model: one}, {provider: p, model: two}");
        signIn("providers");

        browser.click("Disable m@p~one");
        awaitRow("m@p~one", "disabled", "Enable");
        // The second click of a double click lands on the button that has since become Enable.
        assertThat(browser.evaluate("""
                        ((button) => (button.dispatchEvent(new MouseEvent('click', { detail: 2 })), button.ariaBusy))(
                            document.querySelector('[aria-label="Enable m@p~one"]'))""")).isNull();

        browser.click("Disable m@p~two");
        browser.awaitText("dialog", "last enabled deployment of m");
        browser.click("Cancel");
        assertThat(client.chat("m").status()).isEqualTo(200);
        browser.click("Disable m@p~two");
        browser.click("Disable");
        awaitRow("m@p~two", "disabled");

        configureDeployments("{provider: p, model: new}, {provider: p, model: one}, {provider: p, model: two}");
        awaitRow("m@p~new", "idle");
        awaitRow("m@p~one", "disabled");
        awaitRow("m@p~two", "disabled");
    }

    @Test
    void pollingGoesOnAfterARefusalAndAHungGatewayIsNotLive() {
        configureDeployments("{provider: p}");
        signIn("providers");
        awaitRow("m@p", "idle");

        replaceNextFetch("Promise.resolve(new Response('{}', { status: 429 }))");
        browser.awaitText("main", "Not updating", "status 429");
        browser.awaitText(".heading", "Live");

        replaceNextFetch("new Promise(() => {})");
        browser.awaitText("main", "has not answered yet");
        assertThat(browser.awaitText(".heading", "Not updating")).doesNotContain("Live");
    }

    private static void replaceNextFetch(String result) {
        browser.evaluate(
                "((real) => { window.fetch = () => ((window.fetch = real), %s); })(window.fetch)".formatted(result));
    }

    private void configureDeployments(String deployments) {
        configure("providers: [%s]\nmodels: [{name: m, deployments: [%s]}]".formatted(providerEntry("p"), deployments));
    }

    private String providerEntry(String name) {
        return "{name: %s, type: openai-compatible, base-url: <%s>, api-keys: [%s]}".formatted(name, name, secret);
    }

    private static String modelEntry(String name) {
        return "{name: %s, deployments: [{provider: %s}], resilience: {attempts: 1, total-timeout: %s}}"
                .formatted(name, name, name.equals("hung") ? "300ms" : "20s");
    }

    private static Script error(int status, String message) {
        return Script.status(status, "{\"error\":{\"message\":\"" + message + "\"}}");
    }

    private static String awaitRow(String id, String... texts) {
        return browser.awaitText("[data-key='" + id + "']", texts);
    }

    private static void testConnection(String provider, String... texts) {
        browser.click("Test connection to " + provider);
        browser.awaitText("[data-key=" + provider + "] [role=status]", texts);
        browser.awaitText("[data-key=" + provider + "] [role=status] time", ":");
    }
}
