package io.drover.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.ConfigSnapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Loads each YAML example of the manual, which must be either Drover's configuration or values for the Helm chart. */
class ManualYamlTest {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z_]+)}");
    private static final Pattern SECRET_FILE = Pattern.compile("\\$\\{file:[^}]*}");

    @TempDir
    Path folder;

    static Stream<Named<String>> configurations() {
        return examples().filter(example -> !isChartValues(example.getPayload()));
    }

    static Stream<Named<String>> chartValues() {
        return examples().filter(example -> isChartValues(example.getPayload()));
    }

    @ParameterizedTest
    @MethodSource("configurations")
    void aConfigurationLoadsWithoutWarnings(String yaml) throws IOException {
        assertLoads(yaml);
    }

    @ParameterizedTest
    @MethodSource("chartValues")
    void theConfigurationInChartValuesLoadsWithoutWarnings(String yaml) throws IOException {
        assertLoads(new Yaml().dump(parse(yaml).getOrDefault("config", Map.of("drover", Map.of()))));
    }

    @Test
    void theComposeFileBuildsThisRepository() throws IOException {
        Path file = Path.of("docs", "compose.yaml");
        Map<?, ?> services = (Map<?, ?>) parse(Files.readString(file)).get("services");
        Map<?, ?> drover = (Map<?, ?>) services.get("drover");

        assertThat(file.resolveSibling(drover.get("build") + "/Dockerfile")).exists();
    }

    private void assertLoads(String yaml) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "secret-from-a-file");
        String withLocalSecrets =
                SECRET_FILE.matcher(yaml).replaceAll(Matcher.quoteReplacement("${file:" + secret + "}"));

        assertThat(ConfigSnapshots.of(withLocalSecrets, variablesFor(yaml)).warnings())
                .isEmpty();
    }

    /** Sets each variable that the example names. The provider keys give providers to an example that lists none. */
    private static Map<String, Object> variablesFor(String yaml) {
        // AKS sets these in a pod that has a workload identity.
        Map<String, Object> variables = new HashMap<>(
                Map.of("AZURE_TENANT_ID", "t", "AZURE_CLIENT_ID", "c", "AZURE_FEDERATED_TOKEN_FILE", "token"));
        Stream.concat(
                        Stream.of("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "DEEPSEEK_API_KEY"),
                        VARIABLE.matcher(yaml).results().map(variable -> variable.group(1)))
                .forEach(name -> variables.put(name, name.endsWith("WEBHOOK") ? "http://127.0.0.1:1" : "a-" + name));
        return variables;
    }

    private static Stream<Named<String>> examples() {
        return ManualPage.all().stream()
                .flatMap(page -> page.codeBlocks().stream()
                        .filter(block -> Set.of("yaml", "yml").contains(block.language()))
                        .map(block -> Named.of(page + "\n" + block.code(), block.code())));
    }

    /** An example with an unknown chart value goes to Drover's reader instead, which refuses it. */
    private static boolean isChartValues(String yaml) {
        try {
            Map<String, Object> defaults = parse(Files.readString(Path.of("helm", "drover", "values.yaml")));
            return defaults.keySet().containsAll(parse(yaml).keySet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, Object> parse(String yaml) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        return new Yaml(options).load(yaml);
    }
}
