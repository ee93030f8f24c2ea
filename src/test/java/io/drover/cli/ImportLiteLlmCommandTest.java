package io.drover.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class ImportLiteLlmCommandTest {

    private record Run(int status, String out, String err) {}

    private static final String FILE = """
            general_settings: {master_key: os.environ/MASTER}
            model_list:
              - {model_name: a, litellm_params: {model: gpt-4.1, api_key: os.environ/KEY, rpm: 5}}
              - {model_name: b, litellm_params: {model: gpt-4o, api_key: os.environ/KEY, novelty: 1}}
            """;

    @TempDir
    Path folder;

    @Test
    void printsTheConfigurationAndTheNotesApartWithNoSecretOfTheEnvironment() throws IOException {
        Run run = run(FILE.getBytes(UTF_8));

        assertThat(run.status).isZero();
        assertThat(run.out).isEqualTo("""
                drover:
                  admin-key: "${MASTER}"

                  providers:
                    - name: openai
                      type: openai
                      api-keys: ["${KEY}"]

                  models:
                    - name: a
                      deployments:
                        - {provider: openai, model: gpt-4.1, rpm: 5}
                    - name: b
                      deployments:
                        - {provider: openai, model: gpt-4o}
                """);
        assertThat(run.err).hasLineCount(1).startsWith("model_list.litellm_params.novelty: not carried over.");
    }

    @Test
    void aFileGivesTheSameResultHoweverItIsSavedOrSplit() throws IOException {
        Run clean = run(FILE.getBytes(UTF_8));
        Files.writeString(folder.resolve("more.yaml"), """
                model_list: [{model_name: b, litellm_params: {model: gpt-4o, api_key: os.environ/KEY, novelty: 1}}]
                general_settings: {master_key: os.environ/MASTER}
                """);

        assertThat(run(("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(UTF_8))).isEqualTo(clean);
        assertThat(run(FILE.getBytes(UTF_16))).isEqualTo(clean);
        assertThat(run("""
                x-common: &common {api_key: os.environ/KEY, rpm: 1}
                include: [more.yaml]
                model_list: [{model_name: a, litellm_params: {rpm: 5, <<: *common, model: gpt-4.1}}]
                """.getBytes(UTF_8))).isEqualTo(clean);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | has no model_list
            just words                          | has no model_list
            drover: {fit: true}                 | already one of Drover's
            {apiVersion: v1, kind: ConfigMap}   | Kubernetes
            model_list: [{api_key: hunter2      | line 1: this is not one valid YAML document
            model_list: [{api_key: {{ key }} }] | template
            model_list: "\\x                    | escape that is cut off
            model_list: &all [*all]             | refer to themselves
            include: [gone.yaml]                | gone.yaml does not exist
            """)
    void whatIsNoLiteLlmFileIsRefusedWithItsCause(String content, String cause) throws IOException {
        Run run = run(content.getBytes(UTF_8));

        assertThat(run.status).isOne();
        assertThat(run.out).isEmpty();
        assertThat(run.err).hasLineCount(1).contains(cause).doesNotContain("hunter2");
    }

    private Run run(byte[] content) throws IOException {
        Path file = Files.write(folder.resolve("litellm.yaml"), content);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = DroverCommand.execute(
                new MockEnvironment().withProperty("KEY", "hunter2"), out, err, "import-litellm", file.toString());
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
