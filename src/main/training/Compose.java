import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Expands the patterns in this directory into JSONL for the trainer. The same instruction appears around every kind of
 * material, and the same material under every task, so that only the instruction can predict the label.
 *
 * <p>A file is a run of sections, with one entry a line and {@code \n} for a line break:
 *
 * <ul>
 *   <li>{@code [qa]}: whole prompts of that task.
 *   <li>{@code [summary + prose code]}: instructions, each put before or after material of those kinds.
 *   <li>{@code [slot lang]}: the values of <code>{lang}</code>. <code>{a|b}</code> is a choice, and <code>{it}</code>
 *       points at the material.
 *   <li>{@code [material ko prose]}: texts to paste, in a language or in {@code any}.
 * </ul>
 */
public final class Compose {
    private static final List<String> LANGUAGES = List.of("en", "ko", "zh");
    private static final Pattern INNERMOST = Pattern.compile("\\{([^{}]*)}");
    private static final int DRAWS_PER_PROMPT = 12;
    private static final int DRAWS_PER_INSTRUCTION = 50;

    private final Random random = new Random(1);
    private final Map<String, List<String>> material;
    private final Map<String, List<String>> borrowed;
    private final Map<String, List<String>> sections;
    private final String language;

    private Compose(Path directory, String language, Map<String, List<String>> borrowed) throws IOException {
        this.material = read(directory.resolve("material.txt"));
        this.sections = read(directory.resolve(language + ".txt"));
        this.borrowed = borrowed;
        this.language = language;
    }

    public static void main(String[] args) throws IOException {
        if (args.length < 2) {
            System.err.println("Usage: Compose.java <directory> <out.jsonl> [<examples to paste as material.jsonl>]");
            System.exit(2);
        }
        Map<String, List<String>> borrowed = args.length > 2 ? borrow(Path.of(args[2])) : Map.of();
        List<String> rows = new ArrayList<>();
        for (String language : LANGUAGES) {
            new Compose(Path.of(args[0]), language, borrowed).addTo(rows);
        }
        Files.write(Path.of(args[1]), rows);
    }

    private void addTo(List<String> rows) {
        sections.forEach((heading, patterns) -> {
            if (heading.startsWith("slot ")) {
                return;
            }
            List<String> words = List.of(heading.split("[ +]+"));
            List<String> kinds = words.subList(1, words.size());
            for (String pattern : patterns) {
                Set<String> texts = new LinkedHashSet<>();
                for (int i = 0; i < (kinds.isEmpty() ? DRAWS_PER_PROMPT : DRAWS_PER_INSTRUCTION); i++) {
                    texts.add(kinds.isEmpty() ? dress(expand(pattern, "", true)) : around(pattern, pick(kinds)));
                }
                for (String text : texts) {
                    rows.add(JsonMapper.shared()
                            .createObjectNode()
                            .put("text", text)
                            .put("task", words.get(0))
                            .put("lang", language)
                            .put("labelled", "model")
                            .put("pattern", pattern)
                            .toString());
                }
            }
        });
    }

    private String around(String pattern, String kind) {
        boolean before = random.nextInt(5) < 3;
        String instruction = expand(pattern, kind, before);
        String text = paste(kind);
        String gap = pick(List.of("\n", "\n\n", "\n\n", " ", "\n---\n"));
        switch (random.nextInt(8)) {
            case 0 -> text = '"' + text + '"';
            case 1 -> text = kind.equals("code") || kind.equals("error") ? "```\n" + text + "\n```" : "“" + text + "”";
            default -> {}
        }
        if (!before) {
            return dress(text + (gap.equals(" ") && !text.matches("(?s).*[.?!。？\"”]") ? "\n" : gap) + instruction);
        }
        if (gap.equals(" ") || random.nextBoolean()) {
            instruction = instruction.replaceFirst("(?<![?？])[.。]?$", language.equals("zh") ? "：" : ":");
        }
        return dress(instruction + gap + text);
    }

    private String dress(String prompt) {
        return switch (random.nextInt(12)) {
            case 0 -> pick(sections.get("slot lead")) + " " + prompt;
            case 1 -> prompt + "\n" + pick(sections.get("slot trail"));
            case 2 -> prompt.replaceFirst("[.?。？]$", "");
            default -> prompt;
        };
    }

    private String paste(String kind) {
        String from = random.nextInt(4) == 0 ? pick(LANGUAGES) : language;
        List<String> lent = borrowed.getOrDefault(from + " " + kind, List.of());
        if (!lent.isEmpty() && random.nextInt(4) > 0) {
            return pick(lent);
        }
        List<String> own = new ArrayList<>(material.getOrDefault("material " + from + " " + kind, List.of()));
        own.addAll(material.getOrDefault("material any " + kind, List.of()));
        return pick(own);
    }

    private String expand(String pattern, String kind, boolean before) {
        String text = pattern;
        for (Matcher slot = INNERMOST.matcher(text); slot.find(); slot = INNERMOST.matcher(text)) {
            String name = slot.group(1);
            List<String> values = switch (name) {
                case "it" -> sections.get(before ? "slot before" : "slot after");
                case "noun" -> sections.getOrDefault("slot noun " + kind, sections.get("slot noun"));
                case "phrase" -> material.get("material " + language + " phrase");
                default -> name.contains("|") ? List.of(name.split("\\|", -1)) : sections.get("slot " + name);
            };
            if (values == null) {
                throw new IllegalArgumentException("No slot " + name + " for " + pattern);
            }
            text = text.substring(0, slot.start()) + pick(values) + text.substring(slot.end());
        }
        return text;
    }

    private String pick(List<String> values) {
        return values.get(random.nextInt(values.size()));
    }

    /** Maths problems and questions serve as they are; a summary's longest line is the passage it was asked about. */
    private static Map<String, List<String>> borrow(Path file) throws IOException {
        Map<String, List<String>> texts = new LinkedHashMap<>();
        for (String line : Files.readAllLines(file)) {
            JsonNode row = JsonMapper.shared().readTree(line);
            String text = row.path("text").asString();
            List<String> lines = text.lines().filter(part -> !part.isBlank()).toList();
            String kind = switch (row.path("task").asString().toLowerCase(Locale.ROOT)) {
                case "math" -> "math";
                case "qa" -> lines.size() == 1 ? "question" : "";
                case "summary" -> lines.size() == 2 ? "prose" : "";
                default -> "";
            };
            if (kind.equals("prose")) {
                text = lines.get(lines.get(0).length() > lines.get(1).length() ? 0 : 1);
            }
            texts.computeIfAbsent(row.path("lang").asString() + " " + kind, key -> new ArrayList<>()).add(text);
        }
        return texts;
    }

    private static Map<String, List<String>> read(Path file) throws IOException {
        Map<String, List<String>> sections = new LinkedHashMap<>();
        List<String> section = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            if (line.matches("\\[[a-z +]+]")) {
                section = sections.computeIfAbsent(line.substring(1, line.length() - 1), key -> new ArrayList<>());
            } else if (!line.isBlank()) {
                section.add(line.replace("\\n", "\n").replace("\\t", "\t"));
            }
        }
        return sections;
    }
}
