package io.drover.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.util.FileCopyUtils;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Flattens a YAML file into properties whose values are the text that was typed. Spring's loader is not used, because
 * it applies YAML 1.1's guesses before a setting's type is known: {@code 0200} becomes 128, and {@code no} becomes
 * false.
 */
final class YamlPropertyFlattener {

    /**
     * One value of the file.
     *
     * @param key its path, such as {@code drover.keys[0].rpm}
     * @param text the value as typed, which is empty for a null, an empty list and an empty section
     * @param numberOrBoolean whether it has no quotes and YAML 1.1 takes it for a number or a truth value
     */
    record Property(String key, String text, boolean numberOrBoolean, int line) {}

    private static final Set<Tag> NUMBER_OR_BOOLEAN = Set.of(Tag.INT, Tag.FLOAT, Tag.BOOL);
    private static final Set<Tag> OTHER_TAGS = Set.of(Tag.STR, Tag.NULL, Tag.TIMESTAMP, Tag.MAP, Tag.SEQ);

    private final String fileName;
    private final int[] codePoints;
    private final List<Property> properties = new ArrayList<>();
    private final Set<Node> ancestors = new HashSet<>();

    private YamlPropertyFlattener(String fileName, String text) {
        this.fileName = fileName;
        this.codePoints = text.codePoints().toArray();
    }

    /**
     * Reads all documents in a file.
     *
     * @throws ConfigException if the content is not YAML, or is YAML that cannot mean what its author wanted
     */
    static List<Property> read(String fileName, byte[] content) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        // The default limits guard against untrusted files, and an operator's file may list thousands of keys.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setCodePointLimit(Integer.MAX_VALUE);
        try {
            String text = FileCopyUtils.copyToString(new UnicodeReader(new ByteArrayInputStream(content)));
            YamlPropertyFlattener reader = new YamlPropertyFlattener(fileName, text);
            new Yaml(options).composeAll(new StringReader(text)).forEach(reader::addDocument);
            return reader.properties;
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a key.
            throw syntaxError(fileName, e.getProblemMark(), describeCause(e));
        } catch (NumberFormatException e) {
            // SnakeYAML throws this, with no position, for the digits of an escape.
            throw new ConfigException(fileName + " has a quoted escape that is cut off or names no character.");
        } catch (IOException | YAMLException e) {
            throw new ConfigException(fileName + " cannot be read as YAML (" + e.getMessage() + "). Save it as UTF-8.");
        }
    }

    /**
     * Describes a syntax error. It adds hints for text copied from a web page, where the parser's message does not
     * help.
     */
    private static String describeCause(MarkedYAMLException failure) {
        int[] nearby = failure.getProblemMark().getBuffer();
        String text = new String(nearby, 0, nearby.length);
        if (text.startsWith(
                "```", text.offsetByCodePoints(0, failure.getProblemMark().getPointer()))) {
            return "found a Markdown fence; remove that line";
        }
        String problem = failure.getProblem().replaceFirst("(alias|tag) .*", "$1");
        return text.contains("\u00A0")
                ? problem + "; look nearby for a non-breaking space, which is no space to YAML"
                : problem;
    }

    private void addDocument(Node root) {
        if (root instanceof MappingNode) {
            add("", root);
        } else if (!root.getTag().equals(Tag.NULL)) {
            throw error(root, "this is not a section of settings. Begin the file with a line that says \"drover:\".");
        }
    }

    private void add(String key, Node node) {
        boolean numberOrBoolean = NUMBER_OR_BOOLEAN.contains(node.getTag());
        if (!numberOrBoolean && !OTHER_TAGS.contains(node.getTag())) {
            throw syntaxError(fileName, node.getStartMark(), "found a tag that Drover does not know");
        }
        if (!ancestors.add(node)) {
            throw syntaxError(fileName, node.getStartMark(), "found an alias inside its own anchor");
        }
        if (node instanceof MappingNode section && ExtraBodyParser.isExtraBody(key)) {
            addExtraBody(key, section);
        } else if (node instanceof MappingNode section && !section.getValue().isEmpty()) {
            addSection(key, section);
        } else if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
            for (int i = 0; i < list.getValue().size(); i++) {
                add(key + "[" + i + "]", list.getValue().get(i));
            }
        } else {
            String text = node instanceof ScalarNode scalar && !node.getTag().equals(Tag.NULL) ? scalar.getValue() : "";
            properties.add(
                    new Property(key, text, numberOrBoolean, node.getStartMark().getLine() + 1));
        }
        ancestors.remove(node);
    }

    /** Checks the section as any other, and then replaces its properties by one. */
    private void addExtraBody(String key, MappingNode section) {
        int first = properties.size();
        addSection(key, section);
        List<Property> members = properties.subList(first, properties.size());
        for (Property member : members) {
            if (member.numberOrBoolean() && !ExtraBodyParser.isJsonLiteral(member.text())) {
                throw new ConfigException(
                        "%s, line %d: %s may or may not be text. Put it in quotes, or write it like true, false, 7 or 0.5."
                                .formatted(fileName, member.line(), member.key()));
            }
        }
        members.clear();
        properties.add(new Property(
                key,
                ExtraBodyParser.toJson(section),
                false,
                section.getStartMark().getLine() + 1));
    }

    private void addSection(String path, MappingNode section) {
        Set<String> names = new HashSet<>();
        String previous = path;
        for (NodeTuple entry : section.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode name)) {
                throw error(
                        entry.getKeyNode(),
                        path + " holds a template such as {{ NAME }}, which nothing has filled in. Write ${NAME}.");
            }
            if (lacksColon(entry)) {
                throw error(name, previous + " " + describeStrayEntry(name.getValue(), names.isEmpty()));
            }
            String key = path + (path.isEmpty() || name.getValue().startsWith("[") ? "" : ".") + name.getValue();
            if (!names.add(name.getValue())) {
                throw syntaxError(fileName, name.getStartMark(), "found duplicate key " + key);
            }
            add(key, entry.getValueNode());
            previous = key;
        }
    }

    /**
     * Inside braces, YAML takes both the {@code 000} of {@code usd: 1,000} and {@code rpm:5} for names with no value.
     */
    private boolean lacksColon(NodeTuple entry) {
        int from = entry.getKeyNode().getEndMark().getIndex();
        int to = entry.getValueNode().getStartMark().getIndex();
        return from <= to && Arrays.stream(codePoints, from, to).noneMatch(each -> each == ':');
    }

    /** Describes an entry with no value. The entry is not quoted, because it may be the second half of a secret. */
    private static String describeStrayEntry(String entry, boolean first) {
        if (!first && entry.matches("\\d[\\d.]*")) {
            return "has a comma in its number, and inside { } a comma ends the value. Write it like 1000 or 0.5.";
        }
        return (first ? "begins with" : "is followed by")
                + " an entry that has no value. Inside { }, put a space after each colon, a list in [ ], and text"
                + " that holds a comma in quotes.";
    }

    private ConfigException error(Node node, String problem) {
        return new ConfigException(
                "%s, line %d: %s".formatted(fileName, node.getStartMark().getLine() + 1, problem));
    }

    private static ConfigException syntaxError(String fileName, Mark mark, String problem) {
        return new ConfigException(
                "%s, line %d: this is not valid YAML (%s). Indent with spaces, and put a ${VARIABLE} inside [ ] or { } in quotes."
                        .formatted(fileName, mark.getLine() + 1, problem));
    }
}
