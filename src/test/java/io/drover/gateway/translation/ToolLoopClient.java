package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.TestClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A client in a tool loop. Like the SDKs, it sends the model's turn back exactly as it received it. */
final class ToolLoopClient {
    private final Sample dialect;
    private final ObjectNode request;

    ToolLoopClient(Sample dialect) {
        this.dialect = dialect;
        this.request = (ObjectNode) json(dialect.request("m", false));
        request.setAll((ObjectNode) json(
                switch (dialect) {
                    case CHAT -> """
                {"tools":[{"type":"function","function":{"name":"read"}}]}""";
                    case RESPONSES -> """
                {"tools":[{"type":"function","name":"read"}],"input":[{"role":"user","content":"Say hello"}]}""";
                    case MESSAGES -> """
                {"tools":[{"name":"read","input_schema":{"type":"object"}}]}""";
                    case GEMINI -> """
                {"tools":[{"functionDeclarations":[{"name":"read"}]}]}""";
                }));
    }

    /** Returns a reply that has reasoning and then a tool call. Its reasoning state is {@code c3RhdGU=}. */
    static Script toolCall(Sample provider) {
        return Script.ok(
                switch (provider) {
                    case CHAT -> """
                {"choices":[{"message":{"role":"assistant","reasoning_content":"c3RhdGU=","tool_calls":[{"id":"call_0",
                  "type":"function","function":{"name":"read","arguments":"{\\"path\\":\\"a.txt\\"}"}}]},"finish_reason":"tool_calls"}]}""";
                    case RESPONSES -> """
                {"status":"completed","output":[{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"c3RhdGU="},
                  {"type":"function_call","call_id":"call_0123456789","name":"read","arguments":"{\\"path\\":\\"a.txt\\"}"}]}""";
                    case MESSAGES -> """
                {"role":"assistant","content":[{"type":"thinking","thinking":"Hm","signature":"c3RhdGU="},
                  {"type":"tool_use","id":"toolu_0123456789","name":"read","input":{"path":"a.txt"}}],"stop_reason":"tool_use"}""";
                    case GEMINI -> """
                {"candidates":[{"content":{"role":"model","parts":[
                  {"functionCall":{"name":"read","args":{"path":"a.txt"}},"thoughtSignature":"c3RhdGU="}]},"finishReason":"STOP"}]}""";
                });
    }

    ClientResponse ask(TestClient client) {
        ClientResponse answer = client.post(dialect.path("m", false), request.toString());
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return answer;
    }

    /** Adds the model's turn to the history, and "File text" as the result of its call. */
    void runTool(ClientResponse answer) {
        JsonNode reply = answer.json();
        switch (dialect) {
            case CHAT ->
                request.withArrayProperty("messages")
                        .add(reply.at("/choices/0/message"))
                        .add(json("""
                    {"role":"tool","tool_call_id":%s,"content":"File text"}""".formatted(reply.findValue("tool_calls").at("/0/id"))));
            case RESPONSES ->
                request.withArrayProperty("input")
                        .addAll((ArrayNode) reply.get("output"))
                        .add(json("""
                    {"type":"function_call_output","call_id":%s,"output":"File text"}""".formatted(reply.findValue("call_id"))));
            case MESSAGES ->
                request.withArrayProperty("messages")
                        .add(json("""
                    {"role":"assistant","content":%s}""".formatted(reply.get("content"))))
                        .add(json("""
                    {"role":"user","content":[{"type":"tool_result","tool_use_id":%s,"content":"File text"}]}""".formatted(reply.findParent("input").get("id"))));
            case GEMINI ->
                request.withArrayProperty("contents")
                        .add(reply.at("/candidates/0/content"))
                        .add(json("""
                    {"role":"user","parts":[{"functionResponse":{"name":"read","response":{"output":"File text"}}}]}"""));
        }
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }
}
