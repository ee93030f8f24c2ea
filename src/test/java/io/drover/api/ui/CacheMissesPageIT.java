package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.CapturedConsole;
import io.drover.testing.RunningDrover;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Follows the demo's agent session through the session view, a call's page and the overview. */
class CacheMissesPageIT {

    private final CapturedConsole output = new CapturedConsole();

    @Test
    void anAgentsMissesAreShownWithTheirCausesAndRemedies(@TempDir Path folder) {
        try (Browser browser = Browser.borrow(folder);
                RunningDrover demo = RunningDrover.start(folder, "", "--demo")) {
            browser.open("http://127.0.0.1:" + demo.port() + "/ui");
            browser.type("Admin key", output.awaitLine("export DROVER_KEY"), Keys.ENTER);
            browser.click("Run an agent session");

            browser.awaitText("[data-key=summary]", "Turns\n8", "Cache misses\n3");
            assertThat(browser.awaitText("[data-key=turns]", "history changed"))
                    .containsSubsequence("system changed", "tools changed", "history changed");
            browser.awaitText("[data-key=remedies]", "out of the system prompt");

            browser.clickFirst("[data-key=turns] tbody tr:nth-child(3) a");
            browser.awaitText("main", "Prompt cache miss: system changed. It wasted $0.0");
            browser.click("See the session");
            browser.awaitText("[data-key=summary]", "Turns\n8");

            browser.click("Overview");
            browser.awaitText("main", "Reply cache hits");
            browser.awaitText("[data-key=waste]", "in 3 calls", "tools changed", "same tools in the same order");
            browser.clickFirst("[data-key=waste] .choice > :last-child");
            browser.awaitText("[data-key=waste]", "no team", "3 calls");

            browser.click("Sign out");
            assertThat(browser.takeConsoleMessages()).isEmpty();
        }
    }
}
