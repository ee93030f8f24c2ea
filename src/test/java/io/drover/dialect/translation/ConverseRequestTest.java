package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.ConverseFamily;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests what each family of models is sent through Converse. JSON is written with single quotes. */
class ConverseRequestTest {
    private static final String CLAUDE = "us.anthropic.claude-sonnet-4-6";
    private static final String NOVA = "us.amazon.nova-2-lite-v1:0";
    private static final String LLAMA = "us.meta.llama4-maverick-17b-instruct-v1:0";
    private static final String TOOLS = "'tools':[{'name':'f','input_schema':{'type':'object','properties':{}}}]";
    private static final String IMAGE =
            "{'type':'image','source':{'type':'base64','media_type':'image/png','data':'AAAA'}}";
    private static final String SCHEMA_FORMAT = """
            'response_format':{'type':'json_schema','json_schema':{'name':'n','strict':true,
              'schema':{'type':'object','properties':{'a':{'type':'string'}}}}}""";

    private record Sent(JsonNode body, String dropped) {
        String at(String pointer) {
            return body.at(pointer).toString().replace('"', '\'');
        }
    }

    @ParameterizedTest
    @CsvSource({
        "global.anthropic.claude-opus-5-6, CLAUDE",
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0, CLAUDE",
        "eu.anthropic.claude-sonnet-4-20250514-v1:0, CLAUDE_4",
        "anthropic.claude-3-haiku-20240307-v1:0, CLAUDE_3",
        "arn:aws:bedrock:us-east-1:111122223333:inference-profile/us.amazon.nova-pro-v1:0, NOVA_1",
        "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/a1b2, OTHER"
    })
    void aModelsIdGivesItsFamily(String id, ConverseFamily family) {
        assertThat(ConverseFamily.of(id)).isEqualTo(family);
    }

    @Test
    void aToolLoopKeepsItsCallsResultsAndChoice() {
        Sent sent = send(
                CLAUDE,
                Dialect.MESSAGES,
                TOOLS + ",'system':'Be brief','tool_choice':{'type':'tool','name':'f'},"
                        + loop("", "'is_error':true,'content':[{'type':'text','text':' '}," + IMAGE + "]"));

        assertThat(sent.body()).isEqualTo(json("""
                {'system':[{'text':'Be brief'},{'cachePoint':{'type':'default'}}],
                 'messages':[{'role':'user','content':[{'text':'Go'}]},
                   {'role':'assistant','content':[{'toolUse':{'toolUseId':'call_1','name':'f','input':{'a':1.50}}}]},
                   {'role':'user','content':[{'toolResult':{'toolUseId':'call_1','status':'error',
                     'content':[{'image':{'format':'png','source':{'bytes':'AAAA'}}}]}},{'cachePoint':{'type':'default'}}]}],
                 'inferenceConfig':{'maxTokens':100},
                 'toolConfig':{'tools':[{'toolSpec':{'name':'f','inputSchema':{'json':{'type':'object','properties':{}}}}}],
                   'toolChoice':{'tool':{'name':'f'}}}}"""));
        assertThat(sent.dropped()).isEmpty();
    }

    @Test
    void withoutToolsOrWithTheChoiceNoneEarlierCallsBecomeText() {
        for (String tools : List.of("", TOOLS + ",'tool_choice':{'type':'none'},")) {
            Sent sent = send(LLAMA, Dialect.MESSAGES, tools + loop("", "'content':'Sunny'"));

            assertThat(sent.at("")).doesNotContain("toolConfig", "toolUse", "toolResult");
            assertThat(sent.at("/messages/1/content")).contains("Tool call call_1: f", "1.50");
            assertThat(sent.at("/messages/2/content"))
                    .isEqualTo("[{'text':'Result of tool call call_1:'},{'text':'Sunny'}]");
        }
    }

    @Test
    void mistralGetsShortIdsAndItsResultsAlone() {
        Sent sent = send(
                "mistral.pixtral-large-2502-v1:0",
                Dialect.MESSAGES,
                TOOLS + ",'tool_choice':{'type':'any'}," + loop("", "'is_error':true,'content':[" + IMAGE + "]"));

        assertThat(sent.at("/messages/1/content/0/toolUse/toolUseId"))
                .matches("'[a-zA-Z0-9]{9}'")
                .isEqualTo(sent.at("/messages/2/content/0/toolResult/toolUseId"));
        assertThat(sent.at("/messages/2/content")).contains("The tool failed.").doesNotContain("image", "status");
        assertThat(sent.at("/messages/3/role")).isEqualTo("'assistant'");
        assertThat(sent.at("/messages/4/content/0/image/format")).isEqualTo("'png'");
        assertThat(sent.dropped()).isEqualTo("tool_choice");
    }

    @Test
    void anEmptyResultGetsTextAndNovaGetsNoCachePointAfterIt() {
        assertThat(send(NOVA, Dialect.MESSAGES, TOOLS + "," + loop("", "'content':''"))
                        .at(""))
                .contains("[{'text':'(The tool gave no output.)'}]")
                .doesNotContain("cachePoint");
    }

    @Test
    void turnsBeginWithTheUsersAndAlternate() {
        Sent sent = send(LLAMA, Dialect.CHAT, """
                'messages':[{'role':'assistant','content':'Hi'},{'role':'user','content':'A'},
                  {'role':'system','content':'B'},{'role':'user','content':' '},{'role':'assistant','content':'So: '}]""");

        assertThat(sent.body()).isEqualTo(json("""
                {'messages':[{'role':'user','content':[{'text':'(The conversation begins.)'}]},
                  {'role':'assistant','content':[{'text':'Hi'}]},
                  {'role':'user','content':[{'text':'A'},{'text':'<system>\\nB\\n</system>'}]},
                  {'role':'assistant','content':[{'text':'So:'}]}]}"""));
    }

    @Test
    void documentsGetDistinctValidNamesAndSomeText() {
        String file =
                "{'type':'file','file':{'filename':'Q3  résumé.pdf','file_data':'data:application/pdf;base64,AAAA'}}";

        Sent sent = send(LLAMA, Dialect.CHAT, "'messages':[{'role':'user','content':[" + file + "," + file + "]}]");

        assertThat(sent.at("/messages/0/content/0/document"))
                .isEqualTo("{'name':'Document 1 Q3 r sum pdf','format':'pdf','source':{'bytes':'AAAA'}}");
        assertThat(sent.at("/messages/0/content/1/document/name")).startsWith("'Document 2 ");
        assertThat(sent.at("/messages/0/content/2")).contains("text");
    }

    @ParameterizedTest
    @CsvSource({
        "https://images.example/a.png, by URL",
        "s3://bucket/a.png, by URL",
        "'data:image/bmp;base64,AAAA', image/bmp"
    })
    void mediaThatConverseCannotTakeIsRefused(String url, String reason) {
        String members =
                "'messages':[{'role':'user','content':[{'type':'image_url','image_url':{'url':'" + url + "'}}]}]";

        assertThatThrownBy(() -> send(NOVA, Dialect.CHAT, members)).hasMessageContaining(reason);
    }

    @Test
    void aSchemaIsEnforcedAsAStringOrElsePutInThePrompt() {
        Sent enforced = send(CLAUDE, Dialect.CHAT, SCHEMA_FORMAT);
        Sent prompted = send(NOVA, Dialect.CHAT, SCHEMA_FORMAT);

        assertThat(enforced.body()
                        .at("/outputConfig/textFormat/structure/jsonSchema/schema")
                        .stringValue())
                .contains("\"additionalProperties\":false");
        assertThat(enforced.dropped()).isEmpty();
        assertThat(prompted.at("/system/0/text")).contains("properties");
        assertThat(prompted.body().has("outputConfig")).isFalse();
        assertThat(prompted.dropped()).isEqualTo("format.strict");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            anthropic.claude-opus-5-6 | high | {'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'high'}}
            amazon.nova-2-lite-v1:0   | high | {'reasoningConfig':{'type':'enabled','maxReasoningEffort':'high'}}
            amazon.nova-2-lite-v1:0   | none | ""
            openai.gpt-oss-120b-1:0   | none | {'reasoning_effort':'low'}
            openai.gpt-6.2-sol        | none | {'reasoning':{'effort':'none'}}
            xai.grok-4.7              | none | {'reasoning':{'effort':'low'}}
            zai.glm-5.4               | max  | {'reasoning_effort':'high'}
            qwen.qwen3-32b-v1:0       | low  | {'reasoning_config':'low'}
            """)
    void reasoningTakesTheFormOfTheModelsFamily(String model, String effort, String fields) {
        Sent sent = send(model, Dialect.RESPONSES, "'reasoning':{'summary':'auto','effort':'" + effort + "'}");

        assertThat(sent.at("/additionalModelRequestFields")).isEqualTo(fields);
    }

    @Test
    void novasHighestEffortYieldsToACap() {
        assertThat(send(NOVA, Dialect.CHAT, "'reasoning_effort':'high','max_tokens':500")
                        .at(""))
                .contains("'maxTokens':500", "'maxReasoningEffort':'medium'");
    }

    @Test
    void aThinkingBudgetGetsACapAboveIt() {
        Sent sent = send(CLAUDE, Dialect.GEMINI, "'generationConfig':{'thinkingConfig':{'thinkingBudget':2000}}");

        assertThat(sent.at("/additionalModelRequestFields/thinking"))
                .isEqualTo("{'type':'enabled','budget_tokens':2000}");
        assertThat(sent.at("/inferenceConfig")).isEqualTo("{'maxTokens':4096}");
    }

    @Test
    void reasoningGoesBackOnlyToItsIssuer() {
        String settings = TOOLS + ",'max_tokens':4000,'thinking':{'type':'enabled','budget_tokens':2000},";

        Sent own = send(CLAUDE, Dialect.MESSAGES, settings + loop(thinkingOf(DialectPair.ISSUER), "'content':'x'"));
        Sent foreign = send(CLAUDE, Dialect.MESSAGES, settings + loop(thinkingOf("another"), "'content':'x'"));

        assertThat(own.at("/messages/1/content"))
                .startsWith("[{'reasoningContent':{'reasoningText':{'text':'Hm','signature':'c2ln'}}},"
                        + "{'reasoningContent':{'redactedContent':'AAAA'}},{'toolUse'");
        assertThat(own.at("/additionalModelRequestFields")).contains("budget_tokens");
        assertThat(foreign.at("")).doesNotContain("reasoningContent", "budget_tokens");
        assertThat(foreign.dropped()).isEqualTo("thinking");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            anthropic.claude-opus-5-6 | {'temperature':1,'stopSequences':['x']}            | {'top_k':5}                    | topP seed
            amazon.nova-pro-v1:0      | {'temperature':1,'topP':0.9,'stopSequences':['x']} | {'inferenceConfig':{'topK':5}} | seed
            qwen.qwen3-32b-v1:0       | {'temperature':1,'topP':0.9}                       | ""                             | topK seed stopSequences
            openai.gpt-6.2-sol        | ""                                                 | ""                             | temperature topP topK seed stopSequences
            """)
    void eachParameterIsSentOrReported(String model, String config, String fields, String dropped) {
        Sent sent = send(
                model,
                Dialect.GEMINI,
                "'generationConfig':{'temperature':1.5,'topP':0.9,'topK':5,'seed':1,'stopSequences':['x']}");

        assertThat(sent.at("/inferenceConfig")).isEqualTo(config);
        assertThat(sent.at("/additionalModelRequestFields")).isEqualTo(fields);
        assertThat(sent.dropped().replace("generationConfig.", "").replace(",", ""))
                .isEqualTo(dropped);
    }

    @Test
    void aModelThatCannotReasonHasTheSettingReported() {
        assertThat(send(LLAMA, Dialect.CHAT, "'reasoning_effort':'low'").dropped())
                .isEqualTo("reasoning_effort");
    }

    @Test
    void aCallersCacheMarksReplaceDroversOwn() {
        String members = """
                'messages':[{'role':'user','content':[{'type':'text','text':'A','cache_control':{'type':'ephemeral','ttl':'1h'}},
                  {'type':'text','text':'B'}]}]""";

        assertThat(send(CLAUDE, Dialect.CHAT, members).at("/messages/0/content"))
                .isEqualTo("[{'text':'A'},{'cachePoint':{'type':'default','ttl':'1h'}},{'text':'B'}]");
        assertThat(send(NOVA, Dialect.CHAT, members).dropped()).isEqualTo("messages.content.cache_control.ttl");
        assertThat(send(LLAMA, Dialect.CHAT, members).dropped()).isEqualTo("messages.content.cache_control");
    }

    @Test
    void aMessagesCallersMarksKeepTheirPlacesAndLifetimes() {
        String hour = "'cache_control':{'type':'ephemeral','ttl':'1h'}";
        String members = "'tools':[{'name':'f','input_schema':{'type':'object'}," + hour + "}],"
                + "'system':[{'type':'text','text':'A'," + hour + "},{'type':'text','text':'B'}],"
                + loop("", "'content':'Sunny','cache_control':{'type':'ephemeral'}");

        Sent sent = send(CLAUDE, Dialect.MESSAGES, members);

        String longPoint = "{'cachePoint':{'type':'default','ttl':'1h'}}";
        assertThat(sent.at("/toolConfig/tools/1")).isEqualTo(longPoint);
        assertThat(sent.at("/system")).isEqualTo("[{'text':'A'}," + longPoint + ",{'text':'B'}]");
        assertThat(sent.at("/messages/2/content/1")).isEqualTo("{'cachePoint':{'type':'default'}}");
        assertThat(sent.dropped()).isEmpty();
        assertThat(send(NOVA, Dialect.MESSAGES, members).at("/toolConfig")).doesNotContain("cachePoint");
        assertThat(send(LLAMA, Dialect.MESSAGES, members).dropped().split(", "))
                .containsExactlyInAnyOrder(
                        "tools.cache_control", "system.cache_control", "messages.content.cache_control");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MARK,'messages':[{'role':'user','content':'A'}]",
                "MARK,'messages':[{'role':'user','content':[{'type':'text','text':'A',MARK}]}]",
                "'messages':[{'role':'user','content':[{'type':'image',MARK,'source':{'type':'base64','media_type':'image/png','data':'AAAA'}}]}]",
                "'messages':[{'role':'user','content':'A'},{'role':'system','content':[{'type':'text','text':'B',MARK}]}]"
            })
    void aMarkThatIsOnNoTextEndsTheHistory(String members) {
        Sent sent = send(
                CLAUDE, Dialect.MESSAGES, members.replace("MARK", "'cache_control':{'type':'ephemeral','ttl':'1h'}"));

        assertThat(sent.at("/messages"))
                .containsOnlyOnce("cachePoint")
                .endsWith("{'cachePoint':{'type':'default','ttl':'1h'}}]}]");
        assertThat(sent.dropped()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            amazon.nova-2-lite-v1:0   | CHAT      | 'service_tier':'flex'     | {'type':'flex'}     | ""
            qwen.qwen3-32b-v1:0       | RESPONSES | 'service_tier':'priority' | {'type':'priority'} | ""
            amazon.nova-2-lite-v1:0   | GEMINI    | 'serviceTier':'FLEX'      | {'type':'flex'}     | ""
            amazon.nova-2-lite-v1:0   | CHAT      | 'service_tier':'auto'     | ""                  | ""
            amazon.nova-2-lite-v1:0   | CHAT      | 'service_tier':'reserved' | ""                  | service_tier
            anthropic.claude-opus-5-6 | CHAT      | 'service_tier':'flex'     | ""                  | service_tier
            """)
    void aServiceTierIsSentToTheFamiliesThatHaveIt(
            String model, Dialect from, String member, String tier, String dropped) {
        Sent sent = send(model, from, member);

        assertThat(sent.at("/serviceTier")).isEqualTo(tier);
        assertThat(sent.dropped()).isEqualTo(dropped);
    }

    @Test
    void theReservationSeesTheCapAndDoesNotCountAnImageAsText() {
        Sent sent = send(
                NOVA,
                Dialect.MESSAGES,
                "'messages':[{'role':'user','content':[" + IMAGE.replace("AAAA", "A".repeat(400_000)) + "]}]");

        RequestSummary summary = RequestScanner.scan(
                new Endpoint(Dialect.CONVERSE, Operation.GENERATE, NOVA, false),
                sent.body().toString().getBytes(UTF_8));

        assertThat(summary.output().cap()).isEqualTo(100);
        assertThat(summary.modalities()).contains(Modality.IMAGE);
        assertThat(summary.input().estimatedTokens()).isBetween(1500L, 1600L);
    }

    private static String thinkingOf(String issuer) {
        String state = ReasoningEnvelope.wrap(
                List.of(new Part.Reasoning(issuer, "Hm", "c2ln"), new Part.Reasoning(issuer, "", "redacted:AAAA")));
        return "{'type':'thinking','thinking':'Hm','signature':'" + state + "'},";
    }

    private static String loop(String beforeCall, String result) {
        return """
                'messages':[{'role':'user','content':'Go'},
                  {'role':'assistant','content':[%s{'type':'tool_use','id':'call_1','name':'f','input':{'a':1.50}}]},
                  {'role':'user','content':[{'type':'tool_result','tool_use_id':'call_1',%s}]}]""".formatted(beforeCall, result);
    }

    private static Sent send(String model, Dialect from, String members) {
        TargetProfile profile = DialectPair.targetProfile(model, false);
        byte[] body = new DialectPair(from, Dialect.CONVERSE)
                .translation(DialectPair.requestWith(from, members.replace('\'', '"')), profile)
                .takeRequest(Operation.GENERATE);
        return new Sent(JsonTrees.parseRequest(body), profile.dropped().toHeaderValue());
    }

    private static JsonNode json(String singleQuoted) {
        return JsonTrees.parseOrMissing(singleQuoted.replace('\'', '"'));
    }
}
