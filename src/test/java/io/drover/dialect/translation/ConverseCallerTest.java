package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.PromptExcerpt;
import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ServiceTier;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.scan.OutputLimit;
import io.drover.dialect.scan.PromptExcerptScanner;
import io.drover.dialect.scan.PromptFingerprint;
import io.drover.dialect.scan.PromptHasher;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests how a Converse caller's request is scanned, translated and adapted. JSON is written with single quotes. */
class ConverseCallerTest {
    private static final Endpoint ENDPOINT = new Endpoint(Dialect.CONVERSE, Operation.GENERATE, "m", false);
    private static final String CLAUDE = "us.anthropic.claude-sonnet-4-6";
    private static final String HI = "{'role':'user','content':[{'text':'Hi'}]}";
    private static final String TOOLS = "{'toolSpec':{'name':'f','inputSchema':{'json':{'type':'object'}}}}";
    private static final String POINT = "{'cachePoint':{'type':'default'}}";
    private static final String CALL = "{'toolUse':{'toolUseId':'c','name':'f','input':{'a':1.50}}}";
    private static final String RESULT =
            "{'toolResult':{'toolUseId':'c','status':'error','content':[{'json':{'b':2}}]}}";

    private final DroppedFields dropped = new DroppedFields();

    @Test
    void blocksToolsAndCachePointsReachMessages() {
        JsonNode sent = toMessages("""
                {'system':[{'text':'Be brief'},{'cachePoint':{'type':'default','ttl':'1h'}}],
                 'messages':[
                  {'role':'user','content':[{'image':{'format':'png','source':{'bytes':'AAAA'}}},
                    {'document':{'format':'txt','name':'Note','source':{'bytes':'SGk='}}},
                    {'document':{'format':'pdf','name':'Paper','source':{'bytes':'AAAA'}}}]},
                  {'role':'assistant','content':[%s]},{'role':'user','content':[%s,%s]}],
                 'toolConfig':{'tools':[%s,{'systemTool':{'name':'nova_grounding'}},%s],'toolChoice':{'any':{}}},
                 'inferenceConfig':{'maxTokens':99},'additionalModelRequestFields':{'top_k':5,'novel':1}}""".formatted(CALL, RESULT, POINT, TOOLS, POINT));

        assertThat(sent.at("/system/0/cache_control/ttl").asString()).isEqualTo("1h");
        assertThat(sent.at("/messages/0/content").findValuesAsString("media_type"))
                .containsExactly("image/png", "application/pdf");
        assertThat(sent.at("/messages/0/content").findValuesAsString("text")).containsExactly("Note", "Hi");
        assertThat(sent.at("/messages/1/content/0/input")).hasToString("{\"a\":1.50}");
        assertThat(sent.at("/messages/2/content/0").propertyNames()).contains("is_error", "cache_control");
        assertThat(sent.at("/tools/0").has("cache_control")).isTrue();
        assertThat(sent.at("/tool_choice/type").asString()).isEqualTo("any");
        assertThat(sent.path("max_tokens").asInt()).isEqualTo(99);
        assertThat(dropped.toHeaderValue()).contains("tools.nova_grounding", "additionalModelRequestFields.novel");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'guardrailConfig':{'guardrailIdentifier':'g'},'messages':[" + HI + "]}",
                "{'messages':[{'role':'user','content':[{'novel':{}}]}]}",
                "{'messages':[{'role':'user','content':[{'image':{'format':'png','source':{'s3Location':{'uri':'s3://a'}}}}]}]}"
            })
    void whatOnlyBedrockCanHonourIsRefused(String request) {
        assertThatThrownBy(() -> toMessages(request))
                .hasMessageContaining("works only with a provider of the request's own dialect");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'thinking':{'type':'enabled','budget_tokens':2000}                  | LOW
            'thinking':{'type':'adaptive'},'output_config':{'effort':'max'}     | MAX
            'reasoning_config':{'type':'disabled'}                              | NONE
            'reasoning_config':'high'                                           | HIGH
            'reasoning':{'effort':'low'}                                        | LOW
            'reasoningConfig':{'type':'enabled','maxReasoningEffort':'high'}    | HIGH
            """)
    void reasoningIsReadInEveryVendorsForm(String fields, ReasoningEffort effort) {
        Conversation read = Translation.readRequest(Dialect.CONVERSE, bytes(withVendorFields(fields)), dropped);

        assertThat(requireNonNull(read.reasoning()).effort()).isEqualTo(effort);
        assertThat(dropped.toHeaderValue()).isEmpty();
    }

    @Test
    void reasoningStateGoesBackOnlyToItsIssuer() {
        String own = toolLoop(ReasoningEnvelope.wrap(List.of(new Part.Reasoning("issuer", "Hm", "sig"))));
        String foreign = toolLoop(ReasoningEnvelope.wrap(List.of(new Part.Reasoning("other", "Hm", "sig"))));

        assertThat(toMessages(own).findValuesAsString("signature")).containsExactly("sig");
        assertThat(toMessages(foreign).findValues("signature")).isEmpty();
        assertThat(scan(foreign).hasForeignState()).isTrue();
        assertThat(adapt(foreign, CLAUDE, true).toString()).doesNotContain("reasoningContent", "budget_tokens");
        assertThat(adapt(toolLoop("native"), CLAUDE, false).toString()).contains("native", "budget_tokens");
    }

    @Test
    void aFallbackOfAnotherFamilyLosesWhatItWouldRefuse() {
        JsonNode sent = adapt(toolLoop("native"), "meta.llama3-3-70b-instruct-v1:0", false);

        assertThat(sent.toString())
                .contains("toolUse", "toolResult", "toolSpec")
                .doesNotContain("reasoningContent", "cachePoint", "additionalModelRequestFields");
        assertThat(dropped.toHeaderValue())
                .contains("messages.content.cachePoint", "additionalModelRequestFields.thinking");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'max_tokens':9000", "'Max_Gen_Len':'9000'", "'inferenceConfig':{'max_new_tokens':9000}"})
    void aVendorsCapCanOnlyRaiseTheWorstCase(String fields) {
        assertThat(scan(withVendorFields("'top_k':9000")).output()).isEqualTo(new OutputLimit(10, 10, false, 1));
        assertThat(scan(withVendorFields(fields + ",'n':3")).output()).isEqualTo(new OutputLimit(0, 9000, false, 3));
    }

    @Test
    void aVendorsTiersAndToolsCountAndItsModelIsRefused() {
        RequestSummary summary =
                scan(withVendorFields("'speed':'fast','tools':[{'type':'web_search_20250305','max_uses':2}]"));

        assertThat(summary.requestedTiers()).containsExactly(ServiceTier.FAST);
        assertThat(scan("{'performanceConfig':{'latency':'optimized'}}").requestedTiers())
                .containsExactly(ServiceTier.FAST);
        assertThat(summary.maxWebSearches()).isEqualTo(2);
        assertThatThrownBy(() -> scan(withVendorFields("'Model':'dear'"))).hasMessageContaining("may not hold");
    }

    @Test
    void theScannerFindsMediaHostedToolsAndLongCachePoints() {
        RequestSummary summary = scan("""
                {'messages':[{'role':'user','content':[{'document':{'format':'md','source':{'bytes':'SGk='}}},
                  {'video':{'format':'mp4','source':{'s3Location':{'uri':'s3://a'}}}},
                  {'toolResult':{'content':[{'json':{'image':'not one'}}]}}]}],
                 'toolConfig':{'tools':[{'systemTool':{'name':'nova_grounding'}},{'cachePoint':{'ttl':'1h'}}]}}""");

        assertThat(summary.modalities()).containsExactly(Modality.TEXT, Modality.VIDEO);
        assertThat(summary.input().unsizedItems()).isEqualTo(1);
        assertThat(summary.hasHostedTools()).isTrue();
        assertThat(summary.input().asksForLongCache()).isTrue();
    }

    @Test
    void aFingerprintFollowsTheToolsAndIgnoresCachePoints() {
        PromptFingerprint marked = fingerprint(toolLoop("s"));
        PromptFingerprint unmarked = fingerprint(toolLoop("s").replace("," + POINT, ""));

        assertThat(unmarked.messages()).hasSize(3).isEqualTo(marked.messages());
        assertThat(fingerprint(toolLoop("s").replace("'object'", "'array'")).tools())
                .isNotEqualTo(marked.tools());
        assertThat(PromptExcerptScanner.scan(bytes(toolLoop("s")))).isEqualTo(new PromptExcerpt("Hi", "Hi", 1, true));
    }

    private static String toolLoop(String signature) {
        return """
                {'messages':[%s,
                  {'role':'assistant','content':[{'reasoningContent':{'reasoningText':{'text':'Hm','signature':'%s'}}},%s]},
                  {'role':'user','content':[%s,%s]}],
                 'toolConfig':{'tools':[%s]},
                 'additionalModelRequestFields':{'thinking':{'type':'enabled','budget_tokens':2000}}}""".formatted(HI, signature, CALL, RESULT, POINT, TOOLS);
    }

    private static String withVendorFields(String fields) {
        return "{'messages':[" + HI + "],'inferenceConfig':{'maxTokens':10},'additionalModelRequestFields':{" + fields
                + "}}";
    }

    private JsonNode toMessages(String request) {
        return JsonTrees.parseRequest(new Translation(
                        Dialect.CONVERSE,
                        bytes(request),
                        Dialect.MESSAGES,
                        profile(CLAUDE),
                        true,
                        DialectPair.NO_OP_STORE)
                .takeRequest(Operation.GENERATE));
    }

    private JsonNode adapt(String request, String model, boolean namedByCaller) {
        return JsonTrees.parseRequest(
                Translation.adaptWithinDialect(Dialect.CONVERSE, bytes(request), profile(model), namedByCaller));
    }

    private TargetProfile profile(String model) {
        return new TargetProfile(
                model, "issuer", DialectPair.targetProfile(false).capabilities(), null, false, false, 0, dropped);
    }

    private static RequestSummary scan(String request) {
        return RequestScanner.scan(ENDPOINT, bytes(request));
    }

    private static PromptFingerprint fingerprint(String request) {
        PromptHasher hasher = new PromptHasher(bytes(request), Dialect.CONVERSE);
        RequestScanner.scan(ENDPOINT, bytes(request), hasher);
        return requireNonNull(hasher.fingerprint());
    }

    private static byte[] bytes(String singleQuoted) {
        return singleQuoted.replace('\'', '"').getBytes(UTF_8);
    }
}
