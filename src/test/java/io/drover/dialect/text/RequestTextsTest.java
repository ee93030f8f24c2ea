package io.drover.dialect.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.conversation.Part;
import io.drover.dialect.codec.ReasoningEnvelope;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In these requests, each string that has {@code SEEN} must be found, and none that has {@code KEPT}. */
class RequestTextsTest {

    private static final String PNG = Base64.getEncoder().encodeToString(new byte[600]);

    @ParameterizedTest
    @ValueSource(
            strings = {
                // Chat, and Cursor's call of a custom tool.
                """
                {'model':'KEPT@1','user':'SEEN','stop':['SEEN'],'prediction':{'content':'SEEN'},'messages':[
                 {'role':'system','content':'SEEN'},{'role':'user','name':'SEEN@x','content':[{'type':'text','text':'SEEN'},
                   {'type':'image_url','image_url':{'url':'https://KEPT/a.png'}},{'type':'file','file':{'file_id':'KEPT'}},
                   {'type':'image_url','image_url':{'url':'data:image/png;base64,KEPT'}},
                   {'type':'input_audio','input_audio':{'data':'AAAAKEPT','format':'wav'}}]},
                 {'role':'assistant','reasoning_content':'SEEN','reasoning_details':[{'type':'reasoning.encrypted','data':'KEPT'},
                   {'text':'KEPT','type':'reasoning.text','signature':'KEPT'}],'tool_calls':[
                   {'id':'KEPT','function':{'name':'KEPT','arguments':'{\\'id\\':\\'SEEN\\',\\'SEEN@x\\':1}'}},
                   {'id':'KEPT','function':{'name':'KEPT','arguments':'*** Begin SEEN'}},
                   {'id':'KEPT','function':{'name':'KEPT','arguments':'{\\'cut\\':\\'SEEN'}}]},
                 {'role':'tool','tool_call_id':'KEPT','content':'SEEN'}],
                 'tools':[{'function':{'name':'KEPT','description':'SEEN','parameters':{'required':['KEPT'],'properties':{
                   'type':{'description':'SEEN','enum':['SEEN'],'maximum':9007199254740991},'KEPT':{'default':'SEEN'}}}}}]}""",
                // Responses
                """
                {'instructions':'SEEN','previous_response_id':'KEPT','metadata':{'id':'SEEN'},'prompt':{'id':'KEPT','variables':{'name':'SEEN'}},
                 'input':[{'type':'reasoning','summary':[{'text':'KEPT'}],'encrypted_content':'KEPT'},
                   {'type':'reasoning','summary':[{'text':'SEEN'}]},{'type':'custom_tool_call','call_id':'KEPT','input':'SEEN'},
                   {'type':'function_call_output','output':[{'type':'input_text','text':'SEEN'}]},
                   {'type':'local_shell_call','action':{'command':['SEEN'],'env':{'TOKEN':'SEEN','name':'SEEN'}}}],
                 'tools':[{'type':'mcp','server_url':'https://KEPT','authorization':'KEPT','headers':{'a':'KEPT'}}]}""",
                // Messages
                """
                {'system':[{'type':'text','text':'SEEN'}],'messages':[{'role':'assistant','content':[
                   {'thinking':'KEPT','signature':'KEPT','type':'thinking'},{'type':'thinking','thinking':'SEEN','signature':''},
                   {'type':'redacted_thinking','data':'KEPT'},
                   {'type':'tool_use','id':'KEPT','input':{'model':'SEEN','a':[{'type':'thinking','signature':'SEEN'}]}}]},
                 {'role':'user','content':[{'type':'tool_result','tool_use_id':'KEPT','content':'SEEN'},
                   {'type':'document','title':'SEEN','source':{'data':'SEEN','type':'text','media_type':'text/plain'}},
                   {'type':'image','source':{'data':'KEPT','type':'base64','media_type':'image/png'}}]}]}""",
                // Gemini
                """
                {'systemInstruction':{'parts':[{'text':'SEEN'}]},'cachedContent':'KEPT','contents':[{'parts':[
                   {'text':'KEPT','thought':true,'thoughtSignature':'KEPT'},{'text':'SEEN','thoughtSignature':'KEPT'},
                   {'functionCall':{'name':'KEPT','args':{'name':'SEEN'}},'thoughtSignature':'KEPT'},
                   {'functionResponse':{'name':'KEPT','response':{'id':'SEEN'}}},{'fileData':{'fileUri':'gs://KEPT'}},
                   {'inlineData':{'data':'JVBERi0xKEPT','mimeType':'application/pdf'}},{'executableCode':{'code':'SEEN'}}]}]}""",
                // Converse
                """
                {'system':[{'text':'SEEN'}],'messages':[{'content':[
                   {'reasoningContent':{'reasoningText':{'text':'KEPT','signature':'KEPT'}}},{'reasoningContent':{'redactedContent':'KEPT'}},
                   {'toolUse':{'toolUseId':'KEPT','input':{'role':'SEEN'}}},{'toolResult':{'content':[{'json':{'status':'SEEN'}}]}},
                   {'image':{'format':'png','source':{'bytes':'iVBORw0KGgoAAAANKEPT'}}}]}]}""",
                // A call to an MCP tool, with the answers to a form.
                "{'name':'KEPT','arguments':{'model':'SEEN','a':{'type':'redacted_thinking','b':'SEEN'}},"
                        + "'inputResponses':{'form':{'content':{'signature':'SEEN','id':'SEEN'}}}}",
                // Embeddings, rerank, and members that no dialect has.
                "{'input':['SEEN',[123456789012]],'query':'SEEN','documents':['SEEN',{'id':'SEEN'}]}",
                "{'novel':{'deep':[['SEEN']],'data':'SEEN','result':'SEEN','url':'SEEN','id':'a SEEN'},'novel':'SEEN'}"
            })
    void findsEveryTextAndNothingThatMustStay(String request) {
        assertThat(replace(request, "SEEN", "<X>")).isEqualTo(quoted(request).replace("SEEN", "<X>"));
        assertThat(textsOf(request).texts()).noneMatch(text -> text.contains("KEPT") || text.contains("900719"));
    }

    @Test
    void aRequestWithNoEditIsTheSameArray() {
        byte[] request = "{ \"input\" : \"caf\\u00e9\" }".getBytes(UTF_8);
        RequestTexts texts = RequestTexts.of(request);

        assertThat(texts.replace(List.of())).isSameAs(request);
        assertThat(texts.replaceAll(List.of("café"))).isSameAs(request);
        assertThat(texts.replaceAll(List.of("a\"b"))).asString(UTF_8).isEqualTo("{ \"input\" : \"a\\\"b\" }");
    }

    @Test
    void aLongNumberInArgumentsIsReplacedByAString() {
        assertThat(replace("{'a':{'arguments':'{\\'n\\':123456789012,\\'days\\':2}'}}", "123456789012", "<X>"))
                .isEqualTo(quoted("{'a':{'arguments':'{\\'n\\':\\'<X>\\',\\'days\\':2}'}}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1", "UTF-16", "x-UTF-16LE-BOM"})
    void aDocumentInBase64KeepsItsEncoding(String charset) {
        String request = """
                {'a':[{'file':{'file_data':'data:text/plain;base64,@'}},{'file_data':'@'},{'source':{'bytes':'@'}},
                 {'inlineData':{'data':'@','mimeType':'application/x-yaml'}},{'result':'%s'}]}""".formatted(PNG);

        assertThat(replace(request.replace("@", base64("café SEEN\r\n", charset)), "SEEN", "<X>"))
                .isEqualTo(quoted(request.replace("@", base64("café <X>\r\n", charset))));
        assertThat(textsOf(request.replace("@", PNG)).texts()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "ab", "abc"})
    void aFileWithoutATypeIsJudgedByItsLastByteToo(String start) {
        String request = "{'inlineData':{'data':'%s'}}";

        assertThat(textsOf(request.formatted(base64(start + "z", "UTF-8"))).texts())
                .containsExactly(start + "z");
        assertThat(textsOf(request.formatted(base64(start + "\0", "UTF-8"))).texts())
                .isEmpty();
    }

    @Test
    void theSummaryOfDroversOwnCompactionIsAText() {
        String request = "{'input':[{'type':'compaction','encrypted_content':'%s'}]}";

        assertThat(replace(request.formatted(compaction("a\nSEEN")), "SEEN", "<X>"))
                .isEqualTo(quoted(request.formatted(compaction("a\n<X>"))));
    }

    @Test
    void badEditsAndBadRequestsAreRefused() {
        RequestTexts texts = textsOf("{'input':'abcdef'}");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> texts.replace(List.of(new TextEdit(0, 2, 4, ""), new TextEdit(0, 0, 3, ""))));
        assertThatIllegalArgumentException().isThrownBy(() -> texts.replace(List.of(new TextEdit(0, 2, 7, ""))));
        assertThatIllegalArgumentException().isThrownBy(() -> texts.replaceAll(List.of()));
        assertThatThrownBy(() -> textsOf("{'input':'a")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> textsOf("{'input':[" + "'a',".repeat(250_000) + "'a']}"))
                .hasMessageContaining("250000 texts at most");
    }

    private static String compaction(String summary) {
        return ReasoningEnvelope.wrap(List.of(new Part.Reasoning("compaction", summary, "")));
    }

    private static String base64(String text, String charset) {
        return Base64.getEncoder().encodeToString(text.getBytes(Charset.forName(charset)));
    }

    private static String replace(String request, String value, String replacement) {
        RequestTexts texts = textsOf(request);
        List<TextEdit> edits = new ArrayList<>();
        for (int i = 0; i < texts.texts().size(); i++) {
            int start = texts.texts().get(i).indexOf(value);
            if (start >= 0) {
                edits.add(new TextEdit(i, start, start + value.length(), replacement));
            }
        }
        return new String(texts.replace(edits), UTF_8);
    }

    private static RequestTexts textsOf(String request) {
        return RequestTexts.of(quoted(request).getBytes(UTF_8));
    }

    private static String quoted(String json) {
        return json.replace('\'', '"');
    }
}
