package io.drover.dialect.fold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests that reasoning and tool calls survive folding in each dialect. */
class StreamFolderTest {

    @Test
    void chatJoinsInterleavedToolCallsAndKeepsChoicesApart() {
        assertFolds(Dialect.CHAT, """
                {'id':'c','choices':[{'index':0,'delta':{'role':'assistant','reasoning_content':'Hm'}},{'index':1,'delta':{'content':'B'}}]}
                {'choices':[{'index':0,'delta':{'reasoning_content':'m','tool_calls':[{'index':0,'id':'a','function':{'name':'f','arguments':'['}}]}}]}
                {'choices':[{'index':0,'delta':{'tool_calls':[{'index':1,'id':'b','function':{'name':'g','arguments':'2'}}]}}]}
                {'choices':[{'index':0,'delta':{'tool_calls':[{'index':0,'function':{'name':'','arguments':'1]'}}]},'finish_reason':'tool_calls'}]}
                {'choices':[],'usage':{'cost':0.10}}
                [DONE]""", """
                {'id':'c','object':'chat.completion','usage':{'cost':0.10},'choices':[
                {'index':0,'finish_reason':'tool_calls','message':{'role':'assistant','content':null,'reasoning_content':'Hmm','tool_calls':[
                {'id':'a','function':{'name':'f','arguments':'[1]'}},{'id':'b','function':{'name':'g','arguments':'2'}}]}},
                {'index':1,'finish_reason':null,'message':{'role':'assistant','content':'B'}}]}""");
    }

    @Test
    void messagesKeepsThinkingAndTheInputOfACutToolCall() {
        assertFolds(Dialect.MESSAGES, """
                {'type':'message_start','message':{'id':'m','content':[],'stop_reason':null}}
                {'type':'content_block_start','index':0,'content_block':{'type':'thinking','thinking':''}}
                {'type':'content_block_delta','index':0,'delta':{'type':'thinking_delta','thinking':'Hm'}}
                {'type':'content_block_delta','index':0,'delta':{'type':'signature_delta','signature':'s'}}
                {'type':'content_block_start','index':1,'content_block':{'type':'tool_use','name':'f','input':{}}}
                {'type':'content_block_delta','index':1,'delta':{'type':'input_json_delta','partial_json':'{'}}""", """
                {'type':'message','id':'m','stop_reason':null,'content':[{'type':'thinking','thinking':'Hm','signature':'s'},
                {'type':'tool_use','name':'f','input':{'malformed_arguments':'{'}}]}""");
    }

    @Test
    void responsesBuildsUnfinishedItemsFromTheirDeltas() {
        assertFolds(Dialect.RESPONSES, """
                {'type':'response.created','response':{'id':'r','status':'in_progress','output':[]}}
                {'type':'response.output_item.added','output_index':0,'item':{'type':'reasoning','summary':[]}}
                {'type':'response.reasoning_summary_text.delta','output_index':0,'summary_index':0,'delta':'H'}
                {'type':'response.reasoning_summary_text.delta','output_index':0,'summary_index':0,'delta':'m'}
                {'type':'response.output_item.added','output_index':1,'item':{'type':'function_call','name':'f','arguments':''}}
                {'type':'response.function_call_arguments.delta','output_index':1,'delta':'{'}""", """
                {'object':'response','id':'r','status':'in_progress','output':[
                {'type':'reasoning','summary':[{'type':'summary_text','text':'Hm'}]},{'type':'function_call','name':'f','arguments':'{'}]}""");
    }

    @Test
    void geminiKeepsThoughtsApartFromText() {
        assertFolds(Dialect.GEMINI, """
                {'candidates':[{'content':{'parts':[{'text':'Hm','thought':true},{'text':'A'}]}}]}
                {'candidates':[{'content':{'parts':[{'text':'B'},{'functionCall':{'name':'f'}}]},'finishReason':'STOP'}]}""", """
                {'candidates':[{'finishReason':'STOP','content':{'role':'model','parts':[
                {'text':'Hm','thought':true},{'text':'AB'},{'functionCall':{'name':'f'}}]}}]}""");
    }

    private static void assertFolds(Dialect dialect, String lines, String expected) {
        List<SseEvent> events = lines.replace('\'', '"')
                .lines()
                .map(data -> SseEvent.of("", data.getBytes(UTF_8)))
                .toList();
        assertThat(Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(StreamFolder.fold(dialect, events))))
                .isEqualTo(Json.MAPPER.readTree(expected.replace('\'', '"')));
    }
}
