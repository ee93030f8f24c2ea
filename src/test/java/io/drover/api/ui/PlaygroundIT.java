package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the playground in Chromium. */
class PlaygroundIT extends BrowserTest {
    @BeforeEach
    void openThePlayground() {
        configure("""
                providers: [{name: p, type: openai-compatible, base-url: <p>, api-keys: [secret-p]}]
                models:
                  - {name: m, deployments: [{provider: p}], price: {input: 2, output: 10}}
                  - {name: by-name, deployments: [{provider: p, model: local-embed-v2}]}
                  - {name: by-price, deployments: [{provider: p}], price: {input: 1}}
                """);
        signIn("playground?model=m");
        browser.type("Prompt", "A private question");
    }

    @Test
    void aHangingProviderShowsTheTimeAndADoubleClickNeitherStopsNorRepeatsTheCall() {
        provider("p").next(Script.stream().stall());

        browser.doubleClick("Send");
        browser.eventually(() -> assertThat(browser.awaitText("[role=timer]", "Waiting for the provider"))
                .containsPattern("[1-9]"));
        assertThat(provider("p").requests()).hasSize(1);

        browser.click("Stop");
        browser.awaitText("[data-key=reply]", "You stopped it.", "499 cancelled");
    }

    @Test
    void aReplyThatIsCutOffOrFilteredIsNotOk() {
        provider("p").next(endingIn("length"), endingIn("content_filter"));

        browser.click("Send");
        browser.awaitText("[data-key=reply]", "cut off", "reached a limit");
        browser.click("Send");
        browser.awaitText("[data-key=reply]", "filtered", "withheld the reply");
        browser.awaitText(".timeline", "p filtered");
    }

    @Test
    void onlyChatModelsAreOfferedAndTheDraftLastsUntilSignOut() {
        assertThat(browser.evaluate(
                        "[...document.querySelector('[name=model]').options].map((option) => option.value)"))
                .isEqualTo(List.of("auto", "m"));
        browser.click("Send");
        browser.awaitText("[data-key=call]", "Latency");
        browser.click("Open the call");
        browser.awaitText("main", "Asked for");

        browser.evaluate("history.back()");

        browser.awaitText(".reply", "Hello");
        assertThat(browser.evaluate("document.querySelector('[name=prompt]').value"))
                .isEqualTo("A private question");
        assertThat(browser.evaluate("location.href")).asString().doesNotContain("private");
        browser.click("Sign out");
        assertThat(browser.evaluate("sessionStorage.length")).isEqualTo(0L);
    }

    private static Script endingIn(String finishReason) {
        return Script.stream(Sample.CHAT.stream().replace("\"stop\"", "\"" + finishReason + "\""));
    }
}
