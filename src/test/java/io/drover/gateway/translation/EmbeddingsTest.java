package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the translation of embeddings between OpenAI and Gemini. */
class EmbeddingsTest extends GatewayTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float  | [1.0,-2.5]
            base64 | "AACAPwAAIMA="
            """)
    void anOpenAiCallerGetsGeminisVectorInTheEncodingThatItAskedFor(String encoding, String vector) {
        ScriptedProvider gemini = serve("gemini").next(Script.ok("{\"embeddings\":[{\"values\":[1.0,-2.5]}]}"));

        ClientResponse answer = embed("\"a\",\"dimensions\":2,\"encoding_format\":\"" + encoding + "\"");

        assertThat(answer.json().at("/data/0/embedding")).hasToString(vector);
        assertThat(gemini.onlyRequest().target()).isEqualTo("/v1beta/models/upstream:batchEmbedContents");
        assertThat(gemini.onlyRequest().body()).isEqualTo("""
                {"requests":[{"model":"models/upstream","content":{"parts":[{"text":"a"}]},"outputDimensionality":2}]}""");
    }

    @Test
    void aGeminiCallerGetsOpenAisVectorsInTheOrderOfItsTexts() {
        ScriptedProvider openAi = serve("openai").next(Script.ok("""
                {"data":[{"index":1,"embedding":[2.0]},{"index":0,"embedding":[1.0]}],"usage":{"prompt_tokens":2}}"""));

        ClientResponse answer = client.post("/v1beta/models/m:batchEmbedContents", """
                {"requests":[{"content":{"parts":[{"text":"a"}]},"taskType":"CLUSTERING"},{"content":{"parts":[{"text":"b"}]}}]}""");

        assertThat(answer.body()).isEqualTo("{\"embeddings\":[{\"values\":[1.0]},{\"values\":[2.0]}]}");
        assertThat(answer.header("x-drover-dropped")).isEqualTo("requests.taskType");
        assertThat(openAi.onlyRequest().json().get("input")).hasToString("[\"a\",\"b\"]");
    }

    @Test
    void moreTextsThanGeminiTakesAreSplitAndJoinedInOrder() {
        ScriptedProvider gemini = serve("gemini")
                .always(request -> Script.ok(request.json().findValuesAsString("text").stream()
                        .map(text -> "{\"values\":[" + text + "]}")
                        .collect(Collectors.joining(",", "{\"embeddings\":[", "]}"))));

        ClientResponse answer = embed(
                IntStream.range(0, 201).mapToObj(i -> "\"" + i + "\"").toList().toString());

        assertThat(gemini.requests())
                .map(request -> request.json().get("requests").size())
                .containsExactly(100, 100, 1);
        assertThat(answer.json().get("data").valueStream())
                .map(entry -> entry.get("index") + "=" + entry.at("/embedding/0"))
                .isEqualTo(IntStream.range(0, 201).mapToObj(i -> i + "=" + i).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "[{\"values\":[{}]}]"})
    void aMissingOrMalformedVectorIsA502(String embeddings) {
        serve("gemini").always(Script.ok("{\"embeddings\":" + embeddings + "}"));

        assertThat(embed("\"a\",\"encoding_format\":\"base64\"").status()).isEqualTo(502);
    }

    @Test
    void tokenIdsAreNotTranslated() {
        ScriptedProvider gemini = serve("gemini");

        ClientResponse answer = embed("[[1,2]]");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("token ids");
        assertThat(gemini.requests()).isEmpty();
    }

    private ClientResponse embed(String input) {
        return client.post("/v1/embeddings", "{\"model\":\"m\",\"input\":" + input + "}");
    }
}
