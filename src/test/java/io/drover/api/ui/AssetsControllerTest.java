package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.TestClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the dashboard's static files are served. */
class AssetsControllerTest extends GatewayTest {
    private final TestClient anyone = drover.anonymous();

    @ParameterizedTest
    @CsvSource({"/ui, ui/app.js", "/ui/, ./app.js"})
    void thePageNeedsNoKeyAndRunsOnlyItsOwnFiles(String path, String script) {
        ClientResponse page = anyone.get(path);

        assertThat(page.header("content-type")).startsWith("text/html");
        assertThat(page.body()).contains("src=\"" + script + "\"");
        assertThat(page.header("content-security-policy"))
                .contains(
                        "default-src 'none'",
                        "script-src 'self';",
                        "frame-ancestors 'none'",
                        "require-trusted-types-for")
                .doesNotContain("unsafe");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"gzip, br | gzip", "br, GZIP;q=0.5 | gzip", "gzip;q=0 |", "identity |"})
    void aFileIsCompressedIfTheClientAcceptsGzip(String accepted, String encoding) {
        ClientResponse file = anyone.header("accept-encoding", accepted).get("/ui/vendor/uplot.js");

        assertThat(file.header("content-encoding")).isEqualTo(encoding);
        assertThat(file.body().contains("export")).isEqualTo(encoding == null);
    }

    @Test
    void aFileThatHasNotChangedIsNotSentAgain() {
        String tag = anyone.get("/ui/app.js").header("etag");

        assertThat(anyone.header("if-none-match", tag).get("/ui/app.js").status())
                .isEqualTo(304);
        assertThat(anyone.header("if-none-match", tag).get("/ui/shell.js").status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/ui/missing.js",
                "/ui/lib",
                "/ui/../application.yaml",
                "/ui/%2e%2e/catalog.json",
                "/webjars/uplot/1.6.30/package.json"
            })
    void nothingElseOnTheClassPathIsServed(String path) {
        assertThat(anyone.get(path).status()).isEqualTo(404);
    }
}
