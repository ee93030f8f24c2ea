package io.drover.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that every relative link in the manual leads somewhere, and that the index leads to every page. */
class ManualLinksTest {
    private static final Path INDEX = Path.of("docs", "README.md");

    @ParameterizedTest
    @MethodSource("io.drover.docs.ManualPage#all")
    void everyLinkLeadsToAFileAndAHeading(ManualPage page) {
        assertThat(brokenLinks(page)).as("broken links in %s", page).isEmpty();
    }

    @Test
    void theIndexLinksToEveryPage() {
        ManualPage index = ManualPage.read(INDEX);
        List<Path> pages = ManualPage.all().stream()
                .map(ManualPage::path)
                .filter(path -> path.startsWith("docs") && !path.equals(INDEX))
                .toList();

        assertThat(index.relativeLinks()).map(index::fileOf).containsAll(pages);
    }

    @Test
    void aMissingFileOrHeadingIsFound() {
        ManualPage page = new ManualPage(INDEX, """
                [good](../README.md#limits), [no file](gone.md), [no heading](../README.md#gone), [not here](#gone),
                [external](https://example.com/gone), `[code](gone.md)`
                """);

        assertThat(brokenLinks(page)).containsExactly("gone.md", "../README.md#gone", "#gone");
    }

    private static List<String> brokenLinks(ManualPage page) {
        return page.relativeLinks().stream()
                .filter(link -> !exists(page.fileOf(link), link))
                .toList();
    }

    private static boolean exists(Path file, String link) {
        int hash = link.indexOf('#');
        return Files.exists(file)
                && (hash < 0 || ManualPage.read(file).anchors().contains(link.substring(hash + 1)));
    }
}
