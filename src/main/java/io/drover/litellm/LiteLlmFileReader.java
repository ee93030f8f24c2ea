package io.drover.litellm;

import io.drover.config.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a LiteLLM file and the files that it includes into maps, lists, texts, exact numbers and flags. */
final class LiteLlmFileReader {

    private static final List<String> SECTIONS = List.of(
            "model_list",
            "credential_list",
            "router_settings",
            "litellm_settings",
            "general_settings",
            "mcp_servers",
            "guardrails");

    /** Aliases can multiply a small file, so the limits are on the values that it expands to. */
    private static final int MAX_VALUES = 1_000_000;

    private static final int MAX_DEPTH = 50;

    private final Notes notes;
    private final Set<Path> filesRead = new HashSet<>();
    private int values;

    LiteLlmFileReader(Notes notes) {
        this.notes = notes;
    }

    /** @throws ConfigException if a file cannot be read, or the result is no configuration of LiteLLM's */
    Setting read(Path file) {
        Map<String, Object> document = readWithIncludes(file);
        if (Collections.disjoint(document.keySet(), SECTIONS)) {
            throw new ConfigException(file + " is not a LiteLLM configuration: " + describe(document));
        }
        return Setting.root(document, notes);
    }

    private static String describe(Map<String, Object> document) {
        if (document.containsKey("drover")) {
            return "it is already one of Drover's.";
        }
        if (document.containsKey("apiVersion") || document.containsKey("proxy_config")) {
            return "it is a Kubernetes manifest or a chart's values. Save the part that has model_list as a file of its own.";
        }
        return "it has no model_list. Name the file that LiteLLM is given with --config.";
    }

    /** As in LiteLLM, an included list is appended, and any other included section replaces the one before it. */
    private Map<String, Object> readWithIncludes(Path file) {
        filesRead.add(file.toAbsolutePath().normalize());
        Map<String, Object> document = parse(file);
        Object include = document.remove("include");
        for (Object name : include instanceof List<?> list
                ? list
                : Stream.ofNullable(include).toList()) {
            Path included = file.resolveSibling(String.valueOf(name));
            if (filesRead.contains(included.toAbsolutePath().normalize())) {
                notes.add("include", name + " is included more than once, and was read once.");
                continue;
            }
            readWithIncludes(included)
                    .forEach((key, value) -> document.merge(key, value, (earlier, later) -> {
                        if (earlier instanceof List<?> first && later instanceof List<?> second) {
                            return Stream.concat(first.stream(), second.stream())
                                    .toList();
                        }
                        notes.add(key, "the one in " + name + " replaces the earlier one, as it does in LiteLLM.");
                        return later;
                    }));
        }
        return document;
    }

    private Map<String, Object> parse(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        try (InputStream in = Files.newInputStream(file)) {
            Map<String, Object> document = new LinkedHashMap<>();
            Node root = new Yaml(options).compose(new UnicodeReader(in));
            if (root instanceof MappingNode section) {
                toMap(file, section, 0).forEach((key, value) -> {
                    if (value != null && !onlyHoldsAnchors(section, key)) {
                        document.put(key, value);
                    }
                });
            }
            return document;
        } catch (NoSuchFileException e) {
            throw new ConfigException(file + " does not exist.");
        } catch (MarkedYAMLException e) {
            // The exception's own message quotes the line, which may hold a key.
            throw new ConfigException(
                    "%s, line %d: this is not one valid YAML document (%s). Look there for a tab, a non-breaking space or a Markdown fence."
                            .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
        } catch (NumberFormatException e) {
            // SnakeYAML throws this, with no position, for the digits of an escape.
            throw new ConfigException(file + " has a quoted escape that is cut off or names no character.");
        } catch (IOException | YAMLException e) {
            throw new ConfigException(file + " cannot be read as YAML in UTF-8 (" + e.getMessage() + ").");
        }
    }

    /** Such a key is no setting. Its content counts where the aliases put it. */
    private static boolean onlyHoldsAnchors(MappingNode root, String key) {
        return !SECTIONS.contains(key)
                && root.getValue().stream()
                        .anyMatch(member -> member.getKeyNode() instanceof ScalarNode name
                                && name.getValue().equals(key)
                                && member.getValueNode() instanceof MappingNode section
                                && section.getAnchor() != null);
    }

    private @Nullable Object toValue(Path file, Node node, int depth) {
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw error(file, node, "its aliases refer to themselves, or expand to more than a million values.");
        }
        if (node instanceof MappingNode section) {
            return toMap(file, section, depth);
        }
        if (node instanceof SequenceNode list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.getValue().forEach(item -> items.add(toValue(file, item, depth + 1)));
            return items;
        }
        String text = ((ScalarNode) node).getValue();
        if (node.getTag().equals(Tag.BOOL)) {
            return text.matches("(?i)true|yes|on");
        }
        boolean number = node.getTag().equals(Tag.INT) || node.getTag().equals(Tag.FLOAT);
        if (number && text.matches("-?(?=\\.?\\d)(0|[1-9][\\d_]*)?(\\.\\d+)?([eE][+-]\\d{1,2})?")) {
            return new BigDecimal(text.replace("_", ""));
        }
        return node.getTag().equals(Tag.NULL) ? null : text;
    }

    /** As in LiteLLM's parser, the last of two equal keys holds, and a section's own keys hold over merged ones. */
    private Map<String, @Nullable Object> toMap(Path file, MappingNode section, int depth) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        Set<String> own = new HashSet<>();
        for (NodeTuple member : section.getValue()) {
            if (!(member.getKeyNode() instanceof ScalarNode key)) {
                throw error(file, member.getKeyNode(), "this is a template such as {{ NAME }}. Fill it in first.");
            }
            Object value = toValue(file, member.getValueNode(), depth + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                merge(value, map);
                continue;
            }
            if (!own.add(key.getValue())) {
                notes.add(key.getValue(), "is given twice in one section. As in LiteLLM, only the later one counts.");
            }
            map.put(key.getValue(), value);
        }
        return map;
    }

    private static void merge(@Nullable Object source, Map<String, @Nullable Object> target) {
        if (source instanceof List<?> sources) {
            sources.forEach(each -> merge(each, target));
        } else if (source instanceof Map<?, ?> section) {
            section.forEach((key, value) -> {
                if (!target.containsKey(key.toString())) {
                    target.put(key.toString(), value);
                }
            });
        }
    }

    private static ConfigException error(Path file, Node node, String problem) {
        return new ConfigException(
                "%s, line %d: %s".formatted(file, node.getStartMark().getLine() + 1, problem));
    }
}
