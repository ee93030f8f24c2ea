package io.drover.access;

import static io.drover.access.ReservationsTest.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Tests access to, and billing of, the models that a request names in its tools and fallbacks. The
 * sample reply costs $0.000035 at the small model.
 */
class ExtraModelsTest extends GatewayTest {

    private static final String ADVISOR =
            "'tools':[{'type':'advisor_20260301','name':'advisor','model':'large-4','max_uses':2,'max_tokens':3000}]";
    private static final String FALLBACK = "'fallbacks':[{'model':'large-4'}]";

    private final ScriptedProvider provider = provider("p");

    @BeforeEach
    void models() {
        configure("""
                providers:
                  - {name: p, type: anthropic, base-url: <p>, api-keys: [k]}
                  - {name: q, type: openai, base-url: <p>, api-keys: [k]}
                models:
                  - {name: small, deployments: [{provider: p, model: small-4}], price: {input: 1, output: 5}}
                  - {name: large, deployments: [{provider: p, model: large-4-20260101}], price: {input: 100, output: 500}}
                  - {name: large-4, deployments: [{provider: p, model: small-4}], price: {input: 1, output: 5}}
                  - {name: other, deployments: [{provider: q}], price: {input: 1, output: 5}}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MESSAGES  | small | 'tools':[{'type':'advisor_20260301','name':'advisor','model':'large-4'}]
            MESSAGES  | small | 'tools':[{'model':'large-4','type':'advisor_20260301'}],'tools':[]
            MESSAGES  | small | 'fallbacks':[{'model':'small-4'},{'model':'large-4'}]
            MESSAGES  | small | 'fallbacks':'default'
            CHAT      | other | 'models':['large-4']
            CHAT      | other | 'fallbacks':['large-4']
            CHAT      | other | 'context_window_fallbacks':[{'other':['large-4']}]
            CHAT      | other | 'tools':[{'type':'openrouter:advisor','parameters':{'model':'large-4'}}]
            RESPONSES | other | 'tools':[{'type':'image_generation','model':'large-4'}]
            RESPONSES | other | 'input':[{'type':'additional_tools','tools':[{'type':'image_generation','model':'large-4'}]}]
            """)
    void aKeyCannotNameAModelThatItMayNotUse(Sample sample, String model, String fields) {
        // The key may use "large-4", but that is the operator's name for the small model. It must
        // not allow the provider's model of the same name.
        TestClient limited = drover.issueKey("'name': 'limited', 'models': ['small', 'other', 'large-4']")
                .client();
        String body = with(fields, sample.request(model, false));

        assertThat(limited.post(sample.path(model, false), body).toString())
                .startsWith("403")
                .contains("This key may");
        assertThat(provider.requests()).isEmpty();
        assertThat(client.post(sample.path(model, false), body).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'tools':[{'name':'pick','input_schema':{'properties':{'model':{'const':'large-4'}}}}]",
                "'metadata':{'model':'large-4'}",
                "'fallbacks':[{'model':'small-4'}]"
            })
    void aRequestThatNamesNoForbiddenModelIsAllowed(String fields) {
        assertThat(post(
                                drover.issueKey("'name': 'limited', 'models': ['small']")
                                        .client(),
                                fields)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void anAllowedAdvisorIsReservedForEachUseAtItsOwnPrice() {
        provider.next(Script.status(200).stall());
        IssuedKey key = drover.issueKey(
                "'name': 'both', 'models': ['small', 'large'], 'budget': {'usd': 1, 'period': 'total'}");

        OpenStream call = key.client().open("/v1/messages", with(ADVISOR, Sample.MESSAGES.request("small", false)));
        provider.request(0);

        // Two uses of 3,000 output tokens cost $3. Two uses of about 1,300 input tokens, at the
        // price of a cache write, cost $0.32.
        assertThat(key.me().at("/spend/reserved_usd").asDouble()).isBetween(3.3, 3.4);
        call.hangUp();
    }

    @Test
    void aKeyWithABudgetCannotNameAModelWithNoPrice() {
        TestClient capped = drover.issueKey("'name': 'thrifty', 'budget': {'usd': 1, 'period': 'total'}")
                .client();

        assertThat(post(capped, ADVISOR.replace("large-4", "home-made")).toString())
                .startsWith("403")
                .contains("The key thrifty has a budget, and the model home-made has no price");
    }

    @Test
    void anAdvisorIsBilledAtItsOwnPrice() {
        provider.next(
                reporting("{'type':'advisor_message','model':'large-4','input_tokens':1000,'output_tokens':100}"));

        assertThat(post(client, ADVISOR).header("x-drover-cost-usd")).isEqualTo("0.150035");
    }

    @Test
    void anAdvisorIsEstimatedIfTheCallerDisconnectsBeforeItsUsageArrives() {
        String advice = "event: content_block_start\ndata: {\"type\":\"content_block_start\",\"index\":1,"
                + "\"content_block\":{\"type\":\"advisor_tool_result\",\"content\":{\"text\":\"Advice\"}}}\n\n";
        provider.next(Script.stream(Sample.MESSAGES.opening()).send(advice).stall());

        OpenStream stream = client.open("/v1/messages", with(ADVISOR, Sample.MESSAGES.request("small", true)));
        stream.readUntil("Advice");
        stream.hangUp();

        assertThat(drover.awaitRecord(stream.header("x-drover-call-id"))
                        .path("cost_usd")
                        .asDouble())
                .isBetween(1.0, 1.01);
    }

    @ParameterizedTest
    @CsvSource({"0, 0.0035", "20, 0.00361"})
    void aFallbackIsBilledAtItsOwnPriceWithWhatTheFirstModelWrote(int written, String usd) {
        provider.next(reporting("{'type':'message','model':'small-4','input_tokens':10,'output_tokens':" + written
                + "}," + "{'type':'fallback_message','model':'large-4','input_tokens':10,'output_tokens':5}"));

        assertThat(post(client, FALLBACK).header("x-drover-cost-usd")).isEqualTo(usd);
    }

    @Test
    void aFallbackWithNoKnownPriceIsBilledAtTheFirstModelsAndMarked() {
        provider.next(Script.ok(Sample.MESSAGES.reply().replace("upstream", "home-made")));

        JsonNode call = drover.awaitRecord(post(client, "'fallbacks':'default'"));

        assertThat(call.path("cost_usd").asDouble()).isEqualTo(0.000035);
        assertThat(call.path("derived_rate").asBoolean()).isTrue();
        assertThat(call.at("/charges/0/model").asString()).startsWith("home-made");
    }

    private static ClientResponse post(TestClient caller, String fields) {
        return caller.post("/v1/messages", with(fields, Sample.MESSAGES.request("small", false)));
    }

    private static Script reporting(String iterations) {
        return Script.ok(Sample.MESSAGES
                .reply()
                .replace("\"usage\":{", "\"usage\":{\"iterations\":[" + iterations.replace('\'', '"') + "],"));
    }
}
