package io.drover.gateway.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests embeddings in the formats of Bedrock and Vertex. */
class CloudEmbeddingsTest extends GatewayTest {

    private static final String BEDROCK = "bedrock, region: us-east-1";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amazon.titan-embed-text-v2:0 | /invoke | {"inputText":"a","dimensions":2} | {"embedding":[0.10,2],"inputTextTokenCount":500}
            us.cohere.embed-v4:0 | /invoke | {"texts":["a"],"input_type":"search_query","output_dimension":2} | {"embeddings":{"float":[[0.10,2]]}}
            cohere.embed-english-v3 | /invoke | {"texts":["a"],"input_type":"search_query","output_dimension":2} | {"embeddings":[[0.10,2]]}
            amazon.nova-2-multimodal-embeddings-v1:0 | /invoke \
              | {"taskType":"SINGLE_EMBEDDING","singleEmbeddingParams":{"embeddingPurpose":"GENERIC_RETRIEVAL","embeddingDimension":2,"text":{"value":"a","truncationMode":"NONE"}}} \
              | {"embeddings":[{"embedding":[0.10,2]}]}
            gemini-embedding-001 | :predict | {"instances":[{"content":"a","task_type":"RETRIEVAL_QUERY"}],"parameters":{"outputDimensionality":2}} \
              | {"predictions":[{"embeddings":{"statistics":{"token_count":500},"values":[0.10,2]}}]}
            gemini-embedding-2 | :embedContent \
              | {"content":{"parts":[{"text":"a"}]},"embedContentConfig":{"taskType":"RETRIEVAL_QUERY","outputDimensionality":2}} \
              | {"embedding":{"values":[0.10,2]},"usageMetadata":{"promptTokenCount":500}}
            """)
    void eachFormatIsWrittenAndReadAndBilled(String model, String method, String request, String reply) {
        boolean onBedrock = method.equals("/invoke");
        ScriptedProvider cloud = serveAt(onBedrock ? BEDROCK : "vertex", model)
                .always(
                        onBedrock
                                ? Script.ok(reply).header("x-amzn-bedrock-input-token-count", "500")
                                : Script.ok(reply));

        ClientResponse answer = client.post("/v1/embeddings", """
                {"model":"m","input":"a","dimensions":2,"input_type":"query"}""");

        assertThat(cloud.onlyRequest().target()).endsWith(method);
        assertThat(cloud.onlyRequest().body()).isEqualTo(request);
        assertThat(answer.body()).contains("\"embedding\":[0.10,2]", "\"prompt_tokens\":500");
        assertThat(answer.header("x-drover-cost-usd")).isEqualTo("0.001");
    }

    @Test
    void aGeminiCallersBatchReachesTitanOneTextAtATime() {
        serveAt(BEDROCK, "amazon.titan-embed-text-v2:0")
                .always(request -> Script.ok("{\"embedding\":[%s],\"inputTextTokenCount\":500}"
                        .formatted(request.json().get("inputText").asString())));

        ClientResponse answer = client.post("/v1beta/models/m:batchEmbedContents", """
                {"requests":[{"content":{"parts":[{"text":"1"}]}},{"content":{"parts":[{"text":"2"}]}}]}""");

        assertThat(answer.body()).isEqualTo("{\"embeddings\":[{\"values\":[1]},{\"values\":[2]}]}");
        assertThat(answer.header("x-drover-cost-usd")).isEqualTo("0.002");
    }

    @Test
    void tooManyTextsForTitanAreRefusedBeforeAnyIsSent() {
        ScriptedProvider titan = serveAt(BEDROCK, "amazon.titan-embed-text-v2:0");

        ClientResponse answer =
                client.post("/v1/embeddings", "{\"model\":\"m\",\"input\":[" + "\"a\",".repeat(256) + "\"a\"]}");

        assertThat(answer.status()).isEqualTo(413);
        assertThat(answer.error()).contains("at most 256 texts");
        assertThat(titan.requests()).isEmpty();
    }

    private ScriptedProvider serveAt(String type, String model) {
        configure("""
                providers: [{name: p, base-url: <p>, api-keys: [k], type: %s}]
                models: [{name: m, price: {input: 2}, deployments: [{provider: p, model: "%s"}]}]
                """.formatted(type, model));
        return provider("p");
    }
}
