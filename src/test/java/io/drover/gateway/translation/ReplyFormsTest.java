package io.drover.gateway.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.dialect.json.JsonTrees;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the replies that only some servers send, and what goes back to a provider in the turn after them. */
class ReplyFormsTest extends GatewayTest {
    private static final String CALL = """
            "tool_calls":[{"index":0,"id":"call_number_1","function":{"name":"f","arguments":"{}"}}]""";

    private final ScriptedProvider chat = provider("chat");
    private final ScriptedProvider claude = provider("claude");

    @BeforeEach
    void configureModels() {
        configure("""
                providers:
                  - {name: chat, type: openai-compatible, base-url: <chat>}
                  - {name: claude, type: anthropic, base-url: <claude>, api-keys: [k]}
                  - {name: gpt, type: openai, base-url: <gpt>, api-keys: [k]}
                models:
                  - {name: m, deployments: [{provider: chat, model: one}]}
                  - {name: other, deployments: [{provider: chat, model: two}]}
                  - {name: claude, deployments: [{provider: claude, model: upstream}]}
                  - {name: gpt, deployments: [{provider: gpt, model: upstream}]}
                """);
    }

    @Test
    void streamedReasoningDetailsGoBackInOnePieceAndOnlyToTheirIssuer() {
        chat.next(chatStream(
                "\"reasoning\":\"Let \",\"reasoning_details\":[{\"type\":\"reasoning.text\",\"index\":0,\"text\":\"Let \"}]",
                "\"reasoning\":\"me\",\"reasoning_details\":[{\"type\":\"reasoning.text\",\"index\":0,\"text\":\"me\"}]",
                CALL,
                "\"reasoning_details\":[{\"type\":\"reasoning.text\",\"index\":0,\"signature\":\"sig\"}]",
                "\"reasoning_details\":[{\"type\":\"reasoning.encrypted\",\"index\":0,\"data\":\"opaque\"}]"));
        List<String> lines =
                client.stream(Sample.RESPONSES, "m").readAll().strip().lines().toList();
        String output = JsonTrees.parseOrMissing(lines.get(lines.size() - 1).substring("data: ".length()))
                .at("/response/output")
                .toString();

        for (String model : List.of("m", "other")) {
            client.post("/v1/responses", """
                    {"model":"%s","input":[{"role":"user","content":"Go"},%s,
                    {"type":"function_call_output","call_id":"call_number_1","output":"Done"}]}""".formatted(model, output.substring(1, output.length() - 1)));
        }

        assertThat(chat.request(1).json().at("/messages/1/reasoning_details")).hasToString("""
                [{"type":"reasoning.text","index":0,"text":"Let me","signature":"sig"},\
                {"type":"reasoning.encrypted","index":0,"data":"opaque"}]""");
        assertThat(chat.request(2).body()).contains("call_number_1").doesNotContain("reasoning", "Let me");
    }

    @Test
    void reasoningThatIsOnlyInItsDetailsIsShown() {
        JsonNode content = messagesContentFor("""
                "content":"Yes","reasoning_details":[{"type":"reasoning.summary","summary":"Hm"}]""");

        assertThat(content.at("/0/thinking").asString()).isEqualTo("Hm");
    }

    @Test
    void thinkingInPartsIsShownAndGoesBackAsParts() {
        String parts = """
                [{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},{"type":"text","text":"Yes"}]""";
        JsonNode content = messagesContentFor("\"content\":" + parts);

        continueMessages("m", content);

        assertThat(content.at("/0/thinking").asString()).isEqualTo("Hm");
        assertThat(chat.request(1).json().at("/messages/1"))
                .hasToString("{\"role\":\"assistant\",\"content\":" + parts + "}");
    }

    @Test
    void translatedCitationsDoNotReachAnthropic() {
        JsonNode content = messagesContentFor("""
                "content":"Yes","annotations":[{"url_citation":{"url":"https://example.org"}}]""");

        continueMessages("claude", content);

        assertThat(content.at("/0/citations/0/url").asString()).isEqualTo("https://example.org");
        assertThat(claude.onlyRequest().json().at("/messages/1/content"))
                .hasToString("[{\"type\":\"text\",\"text\":\"Yes\"}]");
    }

    @Test
    void blankTextReachesAnthropicOnlyInItsOwnTurn() {
        JsonNode content = messagesContentFor("\"content\":\"\\n\\n\"," + CALL);
        JsonNode own = JsonTrees.parseOrMissing(content.toString().replace("call_number_1", "toolu_1"));

        continueMessages("claude", content);
        continueMessages("claude", own);

        assertThat(claude.request(0).json().at("/messages/1/content")).containsExactly(content.get(1));
        assertThat(claude.request(1).json().at("/messages/1/content")).hasToString(own.toString());
    }

    @Test
    void aToolCallThatComesWholeInTheOpeningEventIsPassedOn() {
        claude.next(Script.stream("""
                event: message_start
                data: {"type":"message_start","message":{"model":"upstream","stop_reason":"tool_use","content":[\
                {"type":"tool_use","id":"toolu_number_1","name":"f","input":{"a":1}}],\
                "usage":{"input_tokens":10,"output_tokens":5}}}

                event: message_stop
                data: {"type":"message_stop"}

                """));

        assertThat(client.stream(Sample.CHAT, "claude").readAll())
                .contains("toolu_number_1", "{\\\"a\\\":1}", "\"finish_reason\":\"tool_calls\"", "[DONE]");
    }

    @Test
    void aStopStringThatResponsesCannotTakeStillEndsTheReply() {
        String request = """
                {"model":"gpt","max_tokens":99,"stream":%s,"stop_sequences":[" wö"],"messages":[{"role":"user","content":"Go"}]}""";

        ClientResponse whole = client.post("/v1/messages", request.formatted(false));
        String stream = client.open("/v1/messages", request.formatted(true)).readAll();

        assertThat(List.of(whole.body(), stream))
                .allSatisfy(reply -> assertThat(reply)
                        .contains("\"text\":\"Hello\"", "\"stop_reason\":\"stop_sequence\"", "\"output_tokens\":5")
                        .doesNotContain("rld"));
    }

    /** Returns the content that a Messages caller gets for a Chat message with these members. */
    private JsonNode messagesContentFor(String members) {
        chat.next(Script.ok("{\"choices\":[{\"message\":{" + members + "},\"finish_reason\":\"stop\"}]}"));
        return client.call(Sample.MESSAGES, "m").json().path("content");
    }

    private void continueMessages(String model, JsonNode assistantContent) {
        ClientResponse reply = client.post("/v1/messages", """
                {"model":"%s","max_tokens":99,"messages":[{"role":"user","content":"Go"},
                {"role":"assistant","content":%s},{"role":"user","content":"Go on"}]}""".formatted(model, assistantContent));
        assertThat(reply.status()).isEqualTo(200);
    }

    private static Script chatStream(String... deltas) {
        Script script = Script.stream();
        for (String delta : deltas) {
            script.send("data: {\"choices\":[{\"delta\":{" + delta + "}}]}\n\n");
        }
        return script.send("data: [DONE]\n\n");
    }
}
