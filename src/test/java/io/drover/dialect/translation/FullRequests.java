package io.drover.dialect.translation;

import io.drover.common.Dialect;

/** Supplies a request in each dialect that uses most of the fields that its reader knows. */
final class FullRequests {
    private static final String SCHEMA = """
            {"type":"object","properties":{"a":{"type":"array","minItems":1,"nullable":true,"enum":[1]},"b":{"$ref":"#/$defs/b"}},
             "$defs":{"b":{"type":"string"}},"anyOf":[{"properties":{"c":{}}}],"required":["a"],"additionalProperties":false}""";

    private FullRequests() {}

    static String of(Dialect dialect) {
        String request = switch (dialect) {
            case CHAT -> """
                {"messages":[{"role":"developer","content":"Be brief"},
                  {"role":"user","content":[{"type":"text","text":"Look","cache_control":{"type":"ephemeral"}},
                    {"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA","detail":"low"}},
                    {"type":"file","file":{"file_data":"AAAA","filename":"a.pdf"}}]},
                  {"role":"assistant","content":null,"refusal":"No","tool_calls":[
                    {"id":"c1","type":"function","function":{"name":"f","arguments":"{}"}},
                    {"id":"c2","type":"custom","custom":{"name":"g","input":"x"}}]},
                  {"role":"tool","tool_call_id":"c1","content":"Done"}],
                 "tools":[{"type":"function","function":{"name":"f","description":"F","strict":true,"parameters":SCHEMA}},
                   {"type":"custom","custom":{"name":"g","format":{"type":"grammar","grammar":{"syntax":"lark","definition":"x"}}}}],
                 "tool_choice":{"type":"function","function":{"name":"f"}},"parallel_tool_calls":false,
                 "response_format":{"type":"json_schema","json_schema":{"name":"o","strict":true,"schema":SCHEMA}},
                 "max_tokens":9000,"temperature":0.5,"seed":1,"stop":["x"],"n":1,"reasoning_effort":"none"}""";
            case RESPONSES -> """
                {"instructions":"Be brief","input":[
                  {"type":"additional_tools","role":"developer","tools":[
                    {"type":"namespace","name":"n","description":"N","tools":[{"type":"custom","name":"g","format":{"type":"text"}}]}]},
                  {"role":"user","content":[{"type":"input_text","text":"Look"},
                    {"type":"input_image","image_url":"https://images.example/a.png"},{"type":"input_file","file_data":"AAAA"}]},
                  {"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"ZHJvdmVyW10="},
                  {"type":"web_search_call","action":{"encrypted_content":"x"}},
                  {"type":"function_call","call_id":"c1","name":"f","arguments":"{}"},
                  {"type":"custom_tool_call","call_id":"c2","namespace":"n","name":"g","input":"x"},
                  {"type":"tool_search_call","call_id":"c3","arguments":{"query":"x"}},
                  {"type":"tool_search_output","call_id":"c3","tools":[]},
                  {"type":"function_call_output","call_id":"c1","output":[{"type":"input_text","text":"Done"}]}],
                 "tools":[{"type":"function","name":"f","strict":true,"parameters":SCHEMA},{"type":"web_search"},
                   {"type":"tool_search","execution":"client"}],
                 "tool_choice":{"type":"allowed_tools","mode":"required","tools":[{"type":"function","name":"f"}]},
                 "text":{"verbosity":"low","format":{"type":"json_schema","name":"o","schema":SCHEMA}},"store":false,
                 "include":["reasoning.encrypted_content"],"reasoning":{"effort":"max","summary":"auto"},"max_output_tokens":9000}""";
            case MESSAGES -> """
                {"system":[{"type":"text","text":"Be brief"}],"messages":[
                  {"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}},
                    {"type":"document","title":"T","source":{"type":"text","data":"Look"}}]},
                  {"role":"system","content":[{"type":"text","text":"Mind"}]},
                  {"role":"assistant","content":[{"type":"thinking","thinking":"Hm","signature":"ZHJvdmVyW10="},
                    {"type":"tool_use","id":"c1","name":"f","input":{"a":1}}]},
                  {"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","is_error":true,
                    "content":[{"type":"tool_reference","tool_name":"f"}]}]}],
                 "tools":[{"name":"f","strict":true,"input_schema":SCHEMA},{"type":"web_search_20250305","name":"web_search"}],
                 "tool_choice":{"type":"tool","name":"f","disable_parallel_tool_use":true},
                 "thinking":{"type":"enabled","budget_tokens":8000},"context_management":{"edits":[{"type":"clear_thinking_1"}]},
                 "output_config":{"effort":"high","format":{"type":"json_schema","schema":SCHEMA}},
                 "max_tokens":9000,"temperature":0.5,"top_k":3,"stop_sequences":["x"]}""";
            case GEMINI -> """
                {"system_instruction":{"parts":[{"text":"Be brief"}]},"contents":[
                  {"role":"user","parts":[{"inlineData":{"mimeType":"text/plain","data":"AAAA"}},
                    {"fileData":{"mimeType":"image/png","fileUri":"https://images.example/a.png"}}]},
                  {"role":"model","parts":[{"text":"Hm","thought":true},{"executableCode":{"code":"1"}},
                    {"functionCall":{"name":"f","args":{"a":1}},"thoughtSignature":"ZHJvdmVyW10="}]},
                  {"role":"user","parts":[{"functionResponse":{"name":"f","response":{"output":"Done"},
                    "parts":[{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]}}]}],
                 "tools":[{"functionDeclarations":[{"name":"f","parameters":SCHEMA}]},{"googleSearch":{}}],
                 "toolConfig":{"functionCallingConfig":{"mode":"ANY","allowedFunctionNames":["f"]}},
                 "generationConfig":{"maxOutputTokens":9000,"temperature":0.5,"stopSequences":["x"],"candidateCount":1,
                   "responseMimeType":"application/json","responseSchema":SCHEMA,
                   "thinkingConfig":{"includeThoughts":true,"thinkingBudget":8000}}}""";
            case CONVERSE -> throw new IllegalArgumentException("Converse has tests of its own");
        };
        return request.replace("SCHEMA", SCHEMA);
    }
}
