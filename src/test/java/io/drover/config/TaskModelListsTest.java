package io.drover.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.model.Model;
import io.drover.model.TaskType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the configured and the default lists of models for {@code model: auto}. */
class TaskModelListsTest {

    private static final String MODELS = """
        drover:
          providers: [{name: p, type: openai, base-url: "http://127.0.0.1/v1", api-keys: [k]}]
          models:
            - {name: unpriced, deployments: [{provider: p}]}
            - {name: cheap, aliases: [small], deployments: [{provider: p}], price: {input: 1, output: 1}}
            - {name: dear, deployments: [{provider: p}], price: {input: 1, output: 900}}
            - {name: vectors, deployments: [{provider: p}], price: {input: 1}}
            - {name: pick, deployments: [{provider: p, model: gpt-6-luna}], price: {input: 1, output: 5}}
        """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}                           | CODE    | dear pick cheap unpriced
        {}                           | QA      | pick cheap dear unpriced
        {code: [SMALL, dear, cheap]} | CODE    | cheap dear
        {code: [cheap]}              | MATH    | dear pick cheap unpriced
        """)
    void aListIsAsConfiguredOrMadeFromTheAvailableModels(String tasks, TaskType task, String names) {
        assertThat(with("routing: {tasks: " + tasks + "}").taskModels().of(task))
                .extracting(Model::name)
                .containsExactly(names.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        routing: {tasks: {code: [nobody]}} | routing.tasks.code
        routing: {tasks: {poems: [cheap]}} | poems
        compaction: {model: nobody}        | compaction.model
        cache: {max-size: -1MB}            | cache.max-size
        """)
    void anErrorIsNamed(String setting, String name) {
        assertThatThrownBy(() -> with(setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(name);
    }

    private static ConfigSnapshot with(String setting) {
        return ConfigSnapshots.of(MODELS + "  " + setting + "\n");
    }
}
