package io.drover.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown page of the manual. It reads only the syntax that the manual uses: fenced blocks, headings and inline links. */
record ManualPage(Path path, String text) {
    /** A fenced code block. */
    record CodeBlock(String language, String code) {}

    private static final Pattern FENCED_BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
    private static final Pattern INLINE_CODE = Pattern.compile("`[^`]*`");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)]*)\\)");

    /** Returns the README and every page under {@code docs}. */
    static List<ManualPage> all() {
        try (Stream<Path> files = Files.walk(Path.of("docs"))) {
            Stream<Path> pages =
                    files.filter(file -> file.toString().endsWith(".md")).sorted();
            return Stream.concat(Stream.of(Path.of("README.md")), pages)
                    .map(ManualPage::read)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ManualPage read(Path path) {
        try {
            return new ManualPage(path, Files.readString(path).replace("\r\n", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<CodeBlock> codeBlocks() {
        return FENCED_BLOCK
                .matcher(text)
                .results()
                .map(block -> new CodeBlock(block.group(1), block.group(2).stripIndent()))
                .toList();
    }

    /** Returns the targets of the links and images that stay inside the repository. */
    List<String> relativeLinks() {
        return LINK.matcher(INLINE_CODE.matcher(prose()).replaceAll(""))
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.matches("[a-z]+:.*"))
                .toList();
    }

    /** Returns the file that a link leads to. A link that has only an anchor leads to this page. */
    Path fileOf(String link) {
        String file = link.replaceFirst("#.*", "");
        return file.isEmpty() ? path : path.resolveSibling(file).normalize();
    }

    /** Returns the anchors that GitHub gives to the headings, where a repeated heading gets a number. */
    Set<String> anchors() {
        Map<String, Integer> repeats = new HashMap<>();
        Set<String> anchors = new HashSet<>();
        for (MatchResult heading : HEADING.matcher(prose()).results().toList()) {
            String anchor = heading.group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-');
            int earlier = repeats.merge(anchor, 1, Integer::sum) - 1;
            anchors.add(earlier == 0 ? anchor : anchor + "-" + earlier);
        }
        return anchors;
    }

    private String prose() {
        return FENCED_BLOCK.matcher(text).replaceAll("");
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
