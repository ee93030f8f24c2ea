package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Tests how much of a budget a call reserves. Prices are $1 per million input tokens or $1,000 per
 * million output tokens, so the reserved amount shows the token count.
 */
class ReservationsTest extends GatewayTest {

    private static final String TEXT = "7 ".repeat(20_000);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            openai            | CHAT      | 'max_tokens':100                                    | 100
            openai            | CHAT      | 'max_completion_tokens':100                         | 100
            openai            | CHAT      | 'max_output_tokens':1                               | 8000
            openai            | CHAT      | 'generationConfig':{'maxOutputTokens':1}            | 8000
            openai            | CHAT      | 'max_tokens':20000                                  | 20000
            openai            | CHAT      | 'max_tokens':100,'n':200                            | 20000
            openai-compatible | CHAT      | 'max_tokens':100,'n':'3'                            | 300
            openai-compatible | CHAT      | 'max_tokens':100,'N':3                              | 300
            openai-compatible | CHAT      | 'max_tokens':100,'best_of':4                        | 400
            openai-compatible | CHAT      | 'MAX_TOKENS':1                                      | 8000
            openai-compatible | CHAT      | 'max_tokens':1,'max_completion_tokens':'5000'       | 8000
            openai-compatible | CHAT      | 'max_tokens':1,'n_predict':-1                       | 8000
            openai-compatible | CHAT      | 'max_tokens':1,'n_predict':20000                    | 20000
            openai-compatible | CHAT      | 'max_tokens':'20000'                                | 20000
            openai-compatible | CHAT      | 'max_completion_tokens':20000                       | 20000
            openai-compatible | CHAT      | 'max_tokens':100,'n_cmpl':3                         | 300
            openai            | CHAT      | 'max_tokens':1,'max_tokens':null                    | 8000
            openai            | CHAT      | 'max_tokens':20000,'max_tokens':1                   | 20000
            openai            | CHAT      | 'max_tokens':1,'max_tokenſ':9000                    | 9000
            openai            | CHAT      | 'max_tokens':100,'n':1,'N':9                        | 900
            openai            | CHAT      | 'max_tokens':100,'n':9,'n':1                        | 900
            gemini            | GEMINI    | 'generationConfig':{'maxOutputTokens':1},'generation_config':{} | 8000
            deepseek          | CHAT      | 'max_completion_tokens':1                           | 8000
            openai            | RESPONSES | 'max_tokens':1                                      | 8000
            openai            | RESPONSES | 'max_output_tokens':100                             | 100
            gemini            | GEMINI    | 'maxOutputTokens':1                                 | 8000
            gemini            | GEMINI    | 'generation_config':{'max_output_tokens':100}       | 100
            anthropic         | CHAT      | 'max_output_tokens':1                               | 8000
            anthropic         | CHAT      | 'max_completion_tokens':100                         | 100
            openai            | GEMINI    | 'generationConfig':{'maxOutputTokens':1}            | 16
            """)
    void theOutputIsReservedByTheCapThatTheProviderWillObey(String type, Sample sample, String fields, long tokens) {
        serveAt(type, "{input: 0, output: 1000}");

        assertThat(reservedFor(sample, with(fields, sample.request("m", false))))
                .isCloseTo(tokens / 1e3, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CHAT      | 'Fallbacks':['large']                             | in lower case
            CHAT      | 'Stream_options':null                             | in lower case
            CHAT      | 'extra_body':{'model':'large'}                    | at the top of the request
            CHAT      | 'max_tokens':1,'extra_body':{'max_tokens':9000}   | at the top of the request
            RESPONSES | 'background':'true'                               | must be true or false
            """)
    void aMemberThatOnlyTheProviderWouldReadIsRefused(Sample sample, String fields, String advice) {
        serve(sample.providerType());

        assertThat(client.post(sample.path("m", false), with(fields, sample.request("m", false)))
                        .toString())
                .startsWith("400")
                .contains(advice);
    }

    /** The context window is 300,000 tokens, and TEXT has 40,000 bytes that may each be a token. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MESSAGES  | {'type':'text','text':'TEXT'}                                                     | 40000
            MESSAGES  | {'type':'document','source':{'type':'text','media_type':'text/plain','data':'TEXT'}} | 40000
            MESSAGES  | {'type':'tool_result','content':[{'type':'document','source':{'data':'TEXT','type':'text'}}]} | 40000
            MESSAGES  | {'type':'thinking','thinking':'','signature':'TEXT'}                              | 40000
            MESSAGES  | {'type':'redacted_thinking','data':'TEXT'}                                        | 40000
            MESSAGES  | {'type':'image','source':{'type':'base64','media_type':'image/png','data':'TEXT'}} | 5000
            MESSAGES  | {'type':'image','source':{'type':'file','file_id':'file_1'}}                      | 5000
            MESSAGES  | {'type':'document','source':{'type':'base64','media_type':'application/pdf','data':'JVBE'}} | 300000
            MESSAGES  | {'type':'document','source':{'type':'url','url':'https://example.com/a.pdf'}}     | 300000
            MESSAGES  | {'type':'container_upload','file_id':'file_1'}                                    | 300000
            CHAT      | {'type':'image_url','image_url':{'url':'data:image/png;base64,TEXT'}}             | 5000
            CHAT      | {'type':'file','file':{'file_data':'data:text/plain;base64,TEXT'}}                | 40000
            CHAT      | {'type':'file','file':{'file_id':'file_1'}}                                       | 300000
            CHAT      | {'type':'input_audio','input_audio':{'data':'AAAA','format':'mp3'}}               | 300000
            CHAT      | {'type':'other','url':'TEXT'}                                                     | 40000
            CHAT      | {'type':'image_url','image_url':{'url':'data:application/pdf;base64,JVBE'}}       | 300000
            CHAT      | {'type':'image_url','image_url':{'url':'data:text/plain;base64,TEXT'}}            | 45000
            CHAT      | {'type':'image_url','image_url':{'url':'\\u0064ata:video\\/mp4;base64,AAAA'}}       | 300000
            CHAT      | {'image_url':'https://example.com/a.png'}                                         | 5000
            CHAT      | {'type':'file','mimeType':'text/plain','file':{'file_data':'data:application/pdf;base64,JVBE'}} | 300000
            CHAT      | {'type':'document_url','document_url':'https://example.com/a.pdf'}                | 300000
            CHAT      | {'video_url':'https://example.com/film'}                                          | 300000
            CHAT      | {'function':{'arguments':{'type':'image','data':'TEXT'}}}                         | 40000
            RESPONSES | {'type':'input_file','file_url':'https://example.com/a.pdf'}                      | 300000
            GEMINI    | {'inlineData':{'mimeType':'text/plain','data':'TEXT'}}                            | 40000
            GEMINI    | {'inline_data':{'data':'TEXT','mime_type':'image/png'}}                           | 5000
            GEMINI    | {'fileData':{'fileUri':'https://example.com/film'}}                               | 300000
            GEMINI    | {'file_data':{'mime_type':'text/plain','file_uri':'files/1'}}                     | 300000
            """)
    void everyPartOfATurnHasAWorstCase(Sample sample, String part, long tokens) {
        serveAt(sample.providerType(), "{input: 1, cache-write: 1, output: 0}");
        String turns = switch (sample) {
            case CHAT, MESSAGES -> "'messages':[{'role':'user','content':[PART]}]";
            case RESPONSES -> "'input':[{'role':'user','content':[PART]}]";
            case GEMINI -> "'contents':[{'parts':[PART]}]";
        };

        assertThat(reservedFor(sample, with(turns.replace("PART", part).replace("TEXT", TEXT), "{\"model\":\"m\"}")))
                .isBetween(tokens / 1e6, (tokens + 300) / 1e6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            RESPONSES | 'previous_response_id':'resp_made_elsewhere'                              | 300000
            RESPONSES | 'conversation':{'id':'conv_1'}                                            | 300000
            RESPONSES | 'conversation':'conv_1','previous_response_id':''                         | 300000
            CHAT      | 'extra_body':{'google':{'cached_content':'cachedContents/1'}}             | 300000
            RESPONSES | 'prompt':{'id':'pmpt_1'}                                                  | 300000
            RESPONSES | 'input':[{'id':'msg_unseen'}]                                             | 300000
            RESPONSES | 'tools':[{'type':'file_search'}]                                          | 300000
            RESPONSES | 'tools':[{'type':'function','name':'web_search'},{'type':'tool_search'}]  | 1000
            MESSAGES  | 'tools':[{'type':'web_fetch_20250910','name':'web_fetch'}]                | 300000
            MESSAGES  | 'mcp_servers':[{'type':'url','name':'files'}]                             | 300000
            CHAT      | 'web_search_options':{}                                                   | 300000
            CHAT      | 'documents':[{'type':'image','data':'TEXT'}]                              | 40000
            GEMINI    | 'cachedContent':'cachedContents/1'                                        | 300000
            GEMINI    | 'tools':[{'urlContext':{}}]                                               | 300000
            GEMINI    | 'tools':[{'functionDeclarations':[{'name':'search'}]}]                    | 1000
            """)
    void inputThatTheProviderAddsHasAWorstCase(Sample sample, String fields, long tokens) {
        serveAt(sample.providerType(), "{input: 1, cache-write: 1, output: 0}");

        assertThat(reservedFor(sample, with(fields.replace("TEXT", TEXT), sample.request("m", false))))
                .isBetween(tokens / 1e6, (tokens + 6000) / 1e6);
    }

    @Test
    void aResponseThatDroverSawIsReservedAtItsKnownSize() {
        serveAt("openai", "{input: 1, cache-write: 1, output: 0}");
        provider("p")
                .next(Script.ok(
                        Sample.RESPONSES.reply().replace("resp_1", "resp_known").replace(":10,", ":70000,")));
        drover.issueKey("'name': 'colleague', 'team': 'reserving'").client().call(Sample.RESPONSES, "m");

        assertThat(reservedFor(
                        Sample.RESPONSES,
                        with("'previous_response_id':'resp_known'", Sample.RESPONSES.request("m", false))))
                .isBetween(0.07, 0.0703);
    }

    @ParameterizedTest
    @CsvSource({"5m, 0.05", "1h, 0.08"})
    void inputIsReservedAtThePriceOfWritingItToTheCache(String lifetime, double usd) {
        serveAt("anthropic", "{input: 1, output: 0}");
        String fields = "'system':'" + TEXT + "','cache_control':{'type':'ephemeral','ttl':'" + lifetime + "'}";

        assertThat(reservedFor(Sample.MESSAGES, with(fields, Sample.MESSAGES.request("m", false))))
                .isBetween(usd, usd * 1.01);
    }

    @Test
    void anAbandonedStreamIsBilledForAllThatItDeliveredWhateverItsCap() {
        String words = "data: {\"choices\":[{\"delta\":{\"content\":\"" + "word".repeat(1000) + "\"}}]}\n\n";
        serve("openai-compatible")
                .next(Script.stream(words, words, Sample.CHAT.events().get(1)).stall());

        OpenStream stream = client.open("/v1/chat/completions", with("'max_tokens':1", Sample.CHAT.request("m", true)));
        stream.readUntil("Hello");
        stream.hangUp();

        JsonNode call = drover.awaitRecord(stream.header("x-drover-call-id"));
        assertThat(call.path("output_tokens").asLong()).isEqualTo(2002);
        assertThat(call.path("estimated").asBoolean()).isTrue();
    }

    @Test
    void eachEventOfAnAbandonedStreamCountsAsAtLeastOneToken() {
        String digit = "data: {\"choices\":[{\"delta\":{\"content\":\"7\"}}]}\n\n";
        serve("openai")
                .next(Script.stream(digit.repeat(400), Sample.CHAT.events().get(1))
                        .stall());

        OpenStream stream = client.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");
        stream.hangUp();

        assertThat(drover.awaitRecord(stream.header("x-drover-call-id"))
                        .path("output_tokens")
                        .asLong())
                .isEqualTo(401);
    }

    @Test
    void aToolCallInAnAbandonedStreamIsBilledWhateverItsArgumentsAreNamed() {
        String call =
                "data: {'candidates':[{'content':{'parts':[{'functionCall':{'args':{'data':'" + TEXT + "'}}}]}}]}\n\n";
        serve("gemini")
                .next(Script.stream(
                                call.replace('\'', '"'), Sample.GEMINI.events().get(1))
                        .stall());

        assertThat(recordOfAbandonedStream(Sample.GEMINI, "'store':true")
                        .path("output_tokens")
                        .asLong())
                .isBetween(10_000L, 10_010L);
    }

    @Test
    void anAbandonedResponseIsBilledAsInputToTheNextAbandonedOne() {
        serve("openai")
                .always(Script.stream(Sample.RESPONSES.events().subList(0, 3).stream()
                                .map(event -> event.replace("resp_1", "resp_left"))
                                .toList())
                        .stall());
        recordOfAbandonedStream(Sample.RESPONSES, "'instructions':'" + TEXT + "'");

        assertThat(recordOfAbandonedStream(Sample.RESPONSES, "'previous_response_id':'resp_left'")
                        .path("input_tokens")
                        .asLong())
                .isBetween(10_000L, 10_100L);
    }

    private JsonNode recordOfAbandonedStream(Sample sample, String fields) {
        OpenStream stream = client.open(sample.path("m", true), with(fields, sample.request("m", true)));
        stream.readUntil("Hello");
        stream.hangUp();
        return drover.awaitRecord(stream.header("x-drover-call-id"));
    }

    private void serveAt(String type, String price) {
        configure("""
                providers: [{name: p, type: %s, base-url: <p>, api-keys: [k]}]
                models: [{name: m, deployments: [{provider: p}], price: %s, context-window: 300000, max-output-tokens: 8000}]
                """.formatted(type, price));
    }

    private double reservedFor(Sample sample, String body) {
        int earlier =
                provider("p").always(Script.status(200).stall()).requests().size();
        IssuedKey key =
                drover.issueKey("'name': 'capped', 'team': 'reserving', 'budget': {'usd': 1, 'period': 'total'}");
        try (OpenStream call = key.client().open(sample.path("m", false), body)) {
            provider("p").request(earlier);
            assertThat(call.hasHead()).isFalse();
            return key.me().at("/spend/reserved_usd").asDouble();
        }
    }

    /**
     * Adds fields to the start of a JSON request.
     *
     * @param fields JSON members, written with single quotes
     */
    static String with(String fields, String request) {
        return "{" + fields.replace('\'', '"') + "," + request.substring(1);
    }
}
