package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The base class of tests that use the shared Drover's dashboard. */
abstract class BrowserTest extends GatewayTest {
    @TempDir
    static Path downloads;

    static Browser browser;

    @BeforeAll
    static void borrowBrowser() {
        browser = Browser.borrow(downloads);
    }

    @AfterAll
    static void returnBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    final void theConsoleIsClean() {
        assertThat(browser.takeConsoleMessages()).isEmpty();
    }

    final void signIn(String view) {
        browser.open("http://127.0.0.1:" + drover.port() + "/ui/#/" + view);
        browser.type("Admin key", RunningDrover.ADMIN_KEY, Keys.ENTER);
        browser.awaitText("nav", "Overview");
    }
}
