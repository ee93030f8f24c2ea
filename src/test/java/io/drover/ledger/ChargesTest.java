package io.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests the charges of a call, what is reserved for them, and what its record keeps of the provider's answers. */
class ChargesTest extends GatewayTest {
    private static final String PRICE =
            "{input: 2, output: 10, audio-input: 40, audio-output: 80, per-web-search: 0.01, tiers: {flex: 0.5, priority: 2, fast: 3, us: 1.1}}";
    private static final String TOKENS = "'prompt_tokens':1000,'completion_tokens':100";

    private final ScriptedProvider provider = provider("p");

    private void configureWith(String more) {
        configure("""
                providers:
                  - {name: p, type: openai, base-url: <p>, api-keys: [provider-secret], headers: {x-proxy-token: proxy-secret}}
                  - {name: a, type: anthropic, base-url: <p>, api-keys: [k]}
                models:
                  - {name: m, aliases: [nickname], deployments: [{provider: p}], price: %1$s, context-window: 10000}
                  - {name: claude, deployments: [{provider: a}], price: %1$s, context-window: 10000}
                  - {name: plain, deployments: [{provider: p}], price: {input: 2, output: 10}}
                  - {name: listed, deployments: [{provider: p, model: gpt-5.5}]}
                  - {name: unpriced, deployments: [{provider: p}]}
                """.formatted(PRICE) + more);
    }

    @BeforeEach
    void models() {
        configureWith("");
    }

    @Test
    void eachKindOfTokenAndEachFeeIsAChargeAndTheTierHoldsForTokensOnly() {
        provider.next(
                chatReply(
                        "'service_tier':'priority',",
                        TOKENS
                                + ",'prompt_tokens_details':{'audio_tokens':300,'image_tokens':200},'completion_tokens_details':{'audio_tokens':40},'server_tool_use':{'web_search_requests':3}"));

        JsonNode call = chat("m");

        assertThat(chargesOf(call))
                .containsExactly(
                        "input 500 0.002 priority",
                        "audio_input 300 0.024 priority",
                        "image_input 200 0.0008 priority",
                        "output 60 0.0012 priority",
                        "audio_output 40 0.0064 priority",
                        "web_search 3 0.03");
        assertThat(call.path("cost_usd").asDouble()).isEqualTo(0.0644);
    }

    @Test
    void theFactorsOfFastModeAndOfThePlaceMultiply() {
        provider.next(
                Script.ok(json("{'content':[],'usage':{'input_tokens':1000,'speed':'fast','inference_geo':'us'}}")));

        JsonNode call = drover.awaitRecord(client.post("/v1/messages", Sample.MESSAGES.request("claude", false)));

        assertThat(chargesOf(call)).containsExactly("input 1000 0.0066 fast+us");
    }

    @Test
    void aTierThatAHeaderNamesIsApplied() {
        provider.next(chatReply("", TOKENS).header("X-Amzn-Bedrock-Service-Tier", "flex"));

        assertThat(chargesOf(chat("m"))).containsExactly("input 1000 0.001 flex", "output 100 0.0005 flex");
    }

    @Test
    void aFeeOrATierWithNoPriceHasNoAmountAndTheRestStands() {
        provider.next(chatReply("'service_tier':'priority',", TOKENS + ",'num_search_queries':2"));

        JsonNode call = chat("plain");

        assertThat(chargesOf(call))
                .containsExactly("input 1000 0.002", "output 100 0.001", "web_search 2 null", "priority_tier 1 null");
        assertThat(call.path("cost_usd").asDouble()).isEqualTo(0.003);
    }

    @ParameterizedTest
    @CsvSource({"unpriced, 0.25, provider_cost", "listed, 0.25, provider_cost", "plain, 0.003, input"})
    void theCostThatAProviderStatesIsUsedUnlessAPriceIsConfigured(String model, double usd, String firstItem) {
        provider.next(chatReply("", TOKENS + ",'cost':0.25"));

        JsonNode call = chat(model);

        assertThat(call.path("cost_usd").asDouble()).isEqualTo(usd);
        assertThat(call.at("/charges/0/item").asString()).isEqualTo(firstItem);
        assertThat(call.path("input_tokens").asInt()).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200 | 'messages':[]
            402 | 'messages':[],'plugins':[{'id':'web'}]
            402 | 'messages':[{'role':'user','content':[{'type':'file','file':{'file_data':'data:application/pdf;base64,AAAA'}}]}]
            """)
    void aFreeModelNeedsABudgetForWhatItsProviderChargesFor(int status, String fields) {
        configure("""
                providers: [{name: p, type: openrouter, base-url: <p>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: p, model: 'z-ai/glm-5.3:free'}]}]
                """);
        provider.always(chatReply("", TOKENS + ",'cost':0.02"));
        IssuedKey key = drover.issueKey("'name': 'thrifty', 'budget': {'usd': 0.01, 'period': 'total'}");
        drover.awaitRecord(key.client().chat("m"));

        ClientResponse answer = key.client().post("/v1/chat/completions", json("{'model':'m'," + fields + "}"));

        assertThat(answer.status()).isEqualTo(status);
        key.revoke();
    }

    /** Input is 10,000 tokens when it has no size, and otherwise too little to matter. Output is 10,000 at the audio rate. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0.8   | 'messages':[]
            0.8   | 'messages':[],'service_tier':'flex'
            2.64  | 'messages':[],'speed':'fast','inference_geo':'us'
            0.875 | 'messages':[],'tools':[{'type':'web_search_20250305','name':'web_search','max_uses':5}]
            1.125 | 'messages':[],'tools':[{'type':'web_search_20250305','name':'web_search'}]
            1.2   | 'messages':[{'role':'user','content':[{'type':'document','source':{'type':'file','file_id':'f'}}]}]
            """)
    void theDearestThatARequestCanBringAboutIsReserved(double usd, String fields) {
        provider.next(Script.status(200).stall());
        IssuedKey key = drover.issueKey("'name': 'reserving', 'budget': {'usd': 10, 'period': 'total'}");

        OpenStream call =
                key.client().open("/v1/messages", json("{'model':'claude','max_tokens':10000," + fields + "}"));
        provider.request(0);

        assertThat(key.me().at("/spend/reserved_usd").asDouble()).isCloseTo(usd, within(0.002));
        call.hangUp();
        key.revoke();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            headers: {X-Amzn-Bedrock-Service-Tier: priority} | weight: 1
            headers: {x-site: a}                             | extra-body: {service_tier: priority}
            """)
    void aTierThatTheConfigurationAsksForIsReserved(String providerSetting, String deploymentSetting) {
        configure("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k], %s}]
                models: [{name: m, deployments: [{provider: p, %s}], price: {input: 0, output: 10, tiers: {priority: 2}}}]
                """.formatted(providerSetting, deploymentSetting));
        provider.next(Script.status(200).stall());
        IssuedKey key = drover.issueKey("'name': 'hurried', 'budget': {'usd': 10, 'period': 'total'}");

        OpenStream call =
                key.client().open("/v1/chat/completions", json("{'model':'m','max_tokens':1000,'messages':[]}"));
        provider.request(0);

        assertThat(key.me().at("/spend/reserved_usd").asDouble()).isEqualTo(0.02);
        call.hangUp();
        key.revoke();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tiers: {priorty: 2} | Did you mean priority?
            tiers: {flex: 0}    | tiers.flex must be greater than 0
            per-web-search: -1  | per-web-search must be greater than or equal to 0
            """)
    void aDoubtfulPriceIsAFault(String setting, String message) {
        ClientResponse reload = drover.reload("""
                providers: [{name: p, type: openai, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: p}], price: {input: 1, output: 1, %s}}]
                """.formatted(setting));

        assertThat(reload.toString()).startsWith("400").contains(message);
    }

    @Test
    void aRecordHasTheNameAsTypedTheFinishAndTheProvidersId() {
        provider.next(chatReply("", TOKENS).header("x-amzn-RequestId", "req-7"));

        JsonNode call = chat("nickname");

        assertThat(texts(
                        call,
                        "/requested_model",
                        "/model",
                        "/finish_reason",
                        "/attempts/0/provider_status",
                        "/attempts/0/provider_request_id",
                        "/attempts/0/provider_message"))
                .containsExactly("nickname", "m", "length", "200", "req-7", "");
    }

    @Test
    void aRefusedCallHasTheNameThatItAskedFor() {
        assertThat(texts(chat("no-such-model"), "/status", "/requested_model")).containsExactly("404", "no-such-model");
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 200})
    void aProvidersErrorIsKeptShortWithoutSecretsAndIsNotLogged(int status) {
        provider.next(Script.status(
                status,
                json("{'error':{'code':400,'message':'Not my-prompt with provider-secret and proxy-secret. "
                        + "x".repeat(500) + "'}}")));

        JsonNode call = chat("m");

        assertThat(call.at("/attempts/0/provider_status").asInt()).isEqualTo(status);
        assertThat(call.at("/attempts/0/provider_message").asString())
                .startsWith("Not my-prompt with")
                .doesNotContain("-secret")
                .hasSize(200);
        output.awaitCallLog(call.path("id").asString());
        assertThat(output.text()).doesNotContain("my-prompt");
    }

    @Test
    void keepingMessagesCanBeTurnedOff() {
        configureWith("keep-provider-messages: false");
        provider.next(Script.status(400, json("{'error':{'message':'Not that prompt.'}}")));

        assertThat(texts(chat("m"), "/attempts/0/provider_status", "/attempts/0/provider_message"))
                .containsExactly("400", "");
    }

    private JsonNode chat(String model) {
        return drover.awaitRecord(client.post("/v1/chat/completions", Sample.CHAT.request(model, false)));
    }

    private static Script chatReply(String members, String usage) {
        return Script.ok(json("{" + members
                + "'choices':[{'message':{'content':'Hi'},'finish_reason':'length'}],'usage':{" + usage + "}}"));
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    private static Stream<String> texts(JsonNode call, String... pointers) {
        return Stream.of(pointers).map(pointer -> call.at(pointer).asString());
    }

    private static Stream<String> chargesOf(JsonNode call) {
        return call.path("charges")
                .valueStream()
                .map(charge -> String.join(
                                " ",
                                charge.path("item").asString(),
                                charge.path("quantity").asString(),
                                charge.path("usd").isNull()
                                        ? "null"
                                        : charge.path("usd")
                                                .decimalValue()
                                                .stripTrailingZeros()
                                                .toPlainString(),
                                charge.path("tier").asString())
                        .strip());
    }
}
