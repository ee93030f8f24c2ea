package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Gate;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests how turns are added to a stored conversation and sent with later calls. */
class TurnsTest extends MemoryTestBase {

    private static final String ANSWER = "assistant: Hello wörld";

    @ParameterizedTest
    @EnumSource
    void wholeAndStreamedTurnsAreStoredAndSentAgain(Sample dialect) {
        ScriptedProvider provider = serve(dialect.providerType());

        say(dialect, "One");
        assertThat(remembering.stream(dialect, "m").readAll()).isEqualTo(dialect.stream());
        say(dialect, "Three");

        assertThat(provider.request(2).body())
                .containsSubsequence("One", "Hello wörld", "Say hello", "Hello wörld", "Three")
                .doesNotContain("\".\"", "system");
        assertThat(stored()).containsExactly("user: One", ANSWER, "user: Say hello", ANSWER, "user: Three", ANSWER);
    }

    @Test
    void aConversationGoesOnInAnyDialectWithItsSystemPromptSaidOnce() {
        ScriptedProvider provider = serve("openai-compatible");

        turn(Sample.MESSAGES, """
        {"model":"m","max_tokens":9,"system":"Be brief","messages":[{"role":"user","content":"One"}]}""");
        turn(Sample.RESPONSES, """
        {"model":"m","instructions":"Be brief","input":"Two"}""");
        turn(Sample.GEMINI, """
        {"system_instruction":{"parts":[{"text":"In Dutch"}]},"contents":[{"parts":[{"text":"Three"}]}]}""");
        say(Sample.CHAT, "Four");

        assertThat(provider.request(1).body()).containsOnlyOnce("Be brief");
        assertThat(provider.request(2).body()).containsSubsequence("Be brief", "In Dutch", "One");
        assertThat(lines(provider.request(3).json().path("messages")))
                .containsExactly(
                        "system: Be brief",
                        "user: One",
                        ANSWER,
                        "user: Two",
                        ANSWER,
                        "user: Three",
                        ANSWER,
                        "user: Four");
    }

    @Test
    void anAssistantMessageFromTheCallerIsStored() {
        serve("gemini");
        say(Sample.GEMINI, "One");

        turn(Sample.GEMINI, """
        {"contents":[{"role":"model","parts":[{"text":"Also"}]},{"role":"user","parts":[{"text":"Two"}]}]}""");

        assertThat(stored()).containsExactly("user: One", ANSWER, "assistant: Also", "user: Two", ANSWER);
    }

    @Test
    void twoConcurrentTurnsAreBothStoredWhole() {
        Gate gate = new Gate();
        ScriptedProvider provider = serve("openai")
                .next(Script.status(200).waitFor(gate).send(Sample.CHAT.reply().replace("Hello", "Slow")));
        OpenStream slow = remembering.open("/v1/chat/completions", Sample.CHAT.request("m", false));
        provider.request(0);

        say(Sample.CHAT, "Quick");
        gate.open();
        slow.readAll();

        assertThat(stored()).containsExactly("user: Quick", ANSWER, "user: Say hello", "assistant: Slow wörld");
    }

    @Test
    void aTurnThatFailsOrIsOnlyCountedAddsNothing() {
        ScriptedProvider provider = serve("anthropic");
        say(Sample.MESSAGES, "One");
        provider.next(
                Script.status(400, "{}"),
                Script.stream(Sample.MESSAGES.opening()).cut(),
                Script.ok("{\"input_tokens\":3}"));

        assertThat(remembering.call(Sample.MESSAGES, "m").status()).isEqualTo(400);
        assertThat(remembering.stream(Sample.MESSAGES, "m").readAll()).contains("event: error");
        remembering.post("/v1/messages/count_tokens", Sample.MESSAGES.request("m", false));

        assertThat(provider.request(3).body()).containsSubsequence("One", "Say hello");
        assertThat(stored()).containsExactly("user: One", ANSWER);
    }

    @Test
    void aTurnDoesNotBringBackAConversationThatWasDeletedMeanwhile() {
        Gate gate = new Gate();
        ScriptedProvider provider = serve("openai");
        say(Sample.CHAT, "One");
        provider.next(Script.stream(Sample.CHAT.opening()).waitFor(gate).send(Sample.CHAT.rest()));
        OpenStream stream = remembering.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");

        assertThat(delete().status()).isEqualTo(204);
        gate.open();

        assertThat(stream.readAll()).endsWith("[DONE]\n\n");
        assertThat(client.get(path).status()).isEqualTo(404);
    }

    @Test
    void whatCannotBeStoredIsRefusedBeforeItCostsAnything() {
        ScriptedProvider provider = serve("openai", "max-request-size: 2KB");
        put("{\"messages\":[{\"role\":\"user\",\"content\":\"" + "x".repeat(1990) + "\"}]}");

        assertThat(remembering.chat("m").status()).isEqualTo(413);
        assertThat(client.header("x-drover-memory", "a b").chat("m").error()).contains("x-drover-memory");
        assertThat(remembering.post("/v1/chat/completions", "{\"model\":\"m\"}").error())
                .contains("messages must be a list");
        assertThat(remembering
                        .post("/v1/embeddings", "{\"model\":\"m\",\"input\":\"a\"}")
                        .error())
                .contains("x-drover-memory");
        assertThat(remembering.post("/v1/batch", "{\"requests\":[{}]}").error()).contains("x-drover-memory");
        assertThat(provider.requests()).isEmpty();
    }
}
