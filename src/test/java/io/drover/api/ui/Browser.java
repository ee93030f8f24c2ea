package io.drover.api.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import io.drover.testing.NoonClock;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/**
 * Drives headless Chromium by the text that a person sees on buttons, links and labels. Each step waits for its
 * element.
 */
final class Browser implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /**
     * Finds an element by its name. If a dialog is open, only the dialog is searched, because the rest of the page is
     * inert.
     */
    private static final String FIND_BY_NAME_SCRIPT = """
            const [selector, name] = arguments;
            return [...(document.querySelector('dialog[open]') ?? document).querySelectorAll(selector)].find((element) =>
                [element.ariaLabel, element.textContent, element.firstChild?.textContent].includes(name));
            """;

    private static @Nullable Browser shared;

    private final ChromeDriver driver;

    /** Gives Selenium the paths of the browser and the driver, so that it downloads neither. */
    private Browser() {
        LoggingPreferences logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        ChromeOptions options = new ChromeOptions()
                .setBinary(findProgram("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--no-proxy-server",
                        // These spare the renderer processes that Chromium would start for its toolbar and each page.
                        "--disable-site-isolation-trials",
                        "--disable-features=BackForwardCache,SpareRendererForSitePerProcess,RenderDocument,InitialWebUI,WebUIReloadButton");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium's sandbox does not start as root.
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findProgram("chromedriver"))
                        .build(),
                options);
        // The dashboard takes today's date from Date.now(), which must agree with Drover's clock.
        driver.executeCdpCommand(
                "Page.addScriptToEvaluateOnNewDocument",
                Map.of(
                        "source",
                        "{ const real = Date.now; Date.now = () => real() + (%d); }"
                                .formatted(NoonClock.OFFSET.toMillis())));
    }

    /**
     * Returns the browser that all tests of this JVM use in turn, because each start takes seconds. The caller closes it when
     * it is done, which only clears it for the next.
     */
    static synchronized Browser borrow(Path downloads) {
        if (shared == null) {
            shared = new Browser();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        }
        shared.driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", downloads.toString()));
        return shared;
    }

    /** Opens the URL with no cookies, empty storage and an empty cache, at the width of a desktop. */
    void open(String url) {
        resize(1280);
        leavePage();
        driver.executeCdpCommand("Network.clearBrowserCache", Map.of());
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        driver.get(url);
    }

    /** Sets the width of the page by emulation, because a window cannot be made as narrow as a phone. */
    void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    void reload() {
        driver.navigate().refresh();
    }

    void click(String name) {
        eventually(() -> findByName("button, a, summary, label", name).click());
    }

    void doubleClick(String name) {
        eventually(() ->
                new Actions(driver).doubleClick(findByName("button", name)).perform());
    }

    void clickFirst(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)).click());
    }

    void type(String label, CharSequence... keys) {
        eventually(() -> {
            WebElement control = findByName("label", label).findElement(By.cssSelector("input, textarea"));
            control.clear();
            control.sendKeys(keys);
        });
    }

    void choose(String label, String option) {
        eventually(() -> findByName("label", label)
                .findElement(By.xpath(".//option[.='%s']".formatted(option)))
                .click());
    }

    /** Sends keys to the element that has the focus. */
    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /** Waits until the selector's first match shows all of {@code texts}, and returns its whole text. */
    String awaitText(String selector, String... texts) {
        eventually(() -> assertThat(textOf(selector)).contains(texts));

        return textOf(selector);
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Returns the errors and warnings that were logged since the last call of this method. */
    List<String> takeConsoleMessages() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void eventually(ThrowingRunnable step) {
        await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    /** Stops the page's polling, and drops what it has logged. Chromium itself ends with the JVM. */
    @Override
    public void close() {
        leavePage();
        takeConsoleMessages();
    }

    private void leavePage() {
        driver.executeScript("if (location.protocol === 'http:') { sessionStorage.clear(); localStorage.clear(); }");
        driver.get("about:blank");
    }

    private String textOf(String selector) {
        return String.valueOf(
                driver.executeScript("return document.querySelector(arguments[0])?.innerText ?? ''", selector));
    }

    private WebElement findByName(String selector, String name) {
        Object found = driver.executeScript(FIND_BY_NAME_SCRIPT, selector, name);
        assertThat(found).as("something named %s", name).isNotNull();
        return (WebElement) found;
    }

    private static File findProgram(String... names) {
        for (String name : names) {
            for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
                File file = new File(folder, name);
                if (file.canExecute()) {
                    return file;
                }
            }
        }
        String problem =
                names[0] + " is not on PATH, so the dashboard is not tested. Install chromium and chromium-driver.";
        assertThat(System.getenv("CI")).withFailMessage(problem).isNotEqualTo("true");
        // Failsafe redirects System.err to a file, so this writes to the process's own stream.
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println("SKIPPED: " + problem);
        return abort(problem);
    }
}
