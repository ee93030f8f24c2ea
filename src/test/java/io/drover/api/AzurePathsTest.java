package io.drover.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the paths and the key header of clients that were written for Azure OpenAI. */
class AzurePathsTest extends GatewayTest {

    private final TestClient azure = drover.anonymous().header("api-key", RunningDrover.CLIENT_KEY);

    @ParameterizedTest
    @CsvSource({
        "CHAT, /openai/deployments/m/chat/completions?api-version=2024-10-21",
        "CHAT, //openai/deployments/m/chat/completions",
        "CHAT, /openai/v1/chat/completions",
        "RESPONSES, /openai/responses?api-version=preview",
        "RESPONSES, /openai/v1/responses"
    })
    void eachFormOfPathReachesTheModel(Sample sample, String path) {
        ScriptedProvider provider = serve("openai");

        assertThat(azure.post(path, sample.request("m", false)).body()).isEqualTo(sample.reply());
        assertThat(provider.onlyRequest().target()).doesNotContain("api-version");
        assertThat(provider.onlyRequest().header("api-key")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"model":"other","messages":[]} | {"model":"upstream","messages":[]}
            {"messages":[]}                 | {"model":"upstream","messages":[]}
            { }                             | {"model":"upstream" }
            """)
    void thePathNamesTheModelWhateverTheBodySays(String body, String sent) {
        ScriptedProvider provider = serve("openai");

        azure.post("/openai/deployments/m/chat/completions", body);

        assertThat(provider.onlyRequest().body()).isEqualTo(sent);
    }

    @ParameterizedTest
    @ValueSource(strings = {"accounts/models/m", "accounts%2Fmodels%2Fm"})
    void aModelsNameMayHoldSlashes(String name) {
        configure("""
                providers: [{name: p, type: anthropic, base-url: <p>, api-keys: [provider-secret]}]
                models: [{name: accounts/models/m, deployments: [{provider: p, model: upstream}]}]
                """);

        ClientResponse answer =
                azure.post("/openai/deployments/" + name + "/chat/completions", Sample.CHAT.request("other", false));

        assertThat(answer.header("x-drover-model")).isEqualTo("accounts/models/m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/openai/models?api-version=1", "/openai/v1/models", "/openai/models/m"})
    void modelsAreListed(String path) {
        serve("openai");

        assertThat(azure.get(path).json().findValuesAsString("id")).contains("m");
    }

    @Test
    void aStoredResponseIsFetchedUnderTheSamePrefix() {
        serve("anthropic");
        String id = azure.post("/openai/responses", Sample.RESPONSES.request("m", false))
                .json()
                .path("id")
                .asString();

        assertThat(azure.get("/openai/responses/" + id + "?api-version=preview")
                        .json()
                        .path("id")
                        .asString())
                .isEqualTo(id)
                .isNotEmpty();
    }
}
