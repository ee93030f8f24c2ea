package io.drover.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.model.Deployment;
import io.drover.provider.Provider;
import io.drover.provider.ProviderType;
import io.drover.provider.spi.ProviderError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks how the named types are configured, and how a known server is recognized. No provider is called. */
class NamedProviderSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "GROQ_API_KEY, groq, https://api.groq.com/openai/v1",
        "HF_TOKEN, huggingface, https://router.huggingface.co/v1",
        "ZHIPU_API_KEY, zai, https://api.z.ai/api/paas/v4",
        "OLLAMA_API_KEY, ollama, https://ollama.com/v1"
    })
    void aVariableAloneAddsItsProvider(String variable, String name, String baseUrl) {
        ConfigSnapshot snapshot = ConfigSnapshots.of("", Map.of(variable, "k"));

        assertThat(snapshot.providers())
                .map(provider -> provider.address().baseUrl())
                .containsExactly(baseUrl);
        assertThat(snapshot.modelNames().find(name + "/org/model")).isPresent();
    }

    @Test
    void variablesThatAreSetForOtherProgramsChangeNoModel() {
        Map<String, Object> variables = new HashMap<>(Map.of("OPENAI_API_KEY", "k"));
        List<String> before = deploymentIds(ConfigSnapshots.of("", variables));
        Stream.of(ProviderType.values())
                .flatMap(type -> type.adapter().keyVariables().stream())
                .filter(variable -> !variable.primary())
                .forEach(variable -> variables.put(variable.name(), "k"));
        variables.putAll(Map.of("HF_TOKEN", "not a key", "server.port", "8000"));

        ConfigSnapshot snapshot = ConfigSnapshots.of("", variables);

        assertThat(deploymentIds(snapshot)).isEqualTo(before);
        assertThat(snapshot.providers())
                .map(Provider::name)
                .contains("groq")
                .containsOnlyOnce("zai")
                .doesNotContain("huggingface", "vllm");
        assertThat(snapshot.warnings()).anyMatch(warning -> warning.startsWith("HF_TOKEN adds no provider."));
        assertThat(snapshot.warnings()).noneMatch(warning -> warning.contains("not a key"));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {"OPENAI_COMPATIBLE|AZURE_.*|ANTHROPIC|GEMINI|BEDROCK|VERTEX", "OLLAMA|VLLM|LMSTUDIO|LLAMACPP"})
    void aHostedChatServerIsKnownByItsDefaultAddress(ProviderType type) {
        Provider provider = compatibleDeployment(requireNonNull(type.adapter().defaultBaseUrl("")))
                .provider();

        assertThat(provider.knownType()).isEqualTo(type);
        assertThat(provider.seller()).isEqualTo(type.label());
    }

    @Test
    void aDefaultAddressThatIsDroversOwnIsAFault() {
        String yaml = "drover: {providers: [{name: local, type: llamacpp}]}";

        assertThat(ConfigSnapshots.of(yaml, Map.of("server.port", "4000")).providers())
                .hasSize(1);
        assertThatThrownBy(() -> ConfigSnapshots.of(yaml, Map.of("server.port", "8080")))
                .hasMessageContaining("is Drover's own address");
    }

    @ParameterizedTest
    @CsvSource({
        "https://API.moonshot.cn/v1, MOONSHOT",
        "https://openrouter.ai/api/v1, OPENROUTER",
        "https://eu.api.openai.com/v1, OPENAI",
        "https://openrouter.ai.example.com/api/v1, OPENAI_COMPATIBLE",
        "http://my_server:8000/v1, OPENAI_COMPATIBLE"
    })
    void aKnownHostGivesItsHabitsButNotItsRoutes(String baseUrl, ProviderType known) {
        Deployment deployment = compatibleDeployment(baseUrl);

        assertThat(deployment.provider().knownType()).isEqualTo(known);
        assertThat(deployment.capabilities().chatHabits())
                .isEqualTo(known.adapter().chatHabits());
        assertThat(deployment.apiFor(Dialect.MESSAGES, Operation.GENERATE, false))
                .isEqualTo(ProviderApi.CHAT);
    }

    @ParameterizedTest
    @CsvSource({
        "https://dashscope.aliyuncs.com/compatible-mode/v1, RATE_LIMITED",
        "https://example.com/v1, OUT_OF_MONEY"
    })
    void aKnownHostGivesTheMeaningOfItsErrorCodes(String baseUrl, FailureKind kind) {
        String error = "{\"error\":{\"code\":\"insufficient_quota\"}}";

        assertThat(compatibleDeployment(baseUrl)
                        .provider()
                        .classifyError(Dialect.CHAT, 429, ProviderError.parse(error), null)
                        .kind())
                .isEqualTo(kind);
    }

    private static Deployment compatibleDeployment(String baseUrl) {
        String yaml = "drover: {providers: [{name: p, type: openai-compatible, base-url: '%s'}]}".formatted(baseUrl);
        return ConfigSnapshots.of(yaml)
                .modelNames()
                .find("p/m")
                .orElseThrow()
                .model()
                .deployments()
                .get(0);
    }

    private static List<String> deploymentIds(ConfigSnapshot snapshot) {
        return snapshot.models().stream()
                .flatMap(model -> model.deployments().stream())
                .map(Deployment::id)
                .toList();
    }
}
