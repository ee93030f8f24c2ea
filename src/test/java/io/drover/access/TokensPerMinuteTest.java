package io.drover.access;

import static io.drover.access.ReservationsTest.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a key's token rate also counts input that the request only refers to. */
class TokensPerMinuteTest extends GatewayTest {

    private static final String TEXT = "word ".repeat(8000);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MESSAGES  | 'system':[{'type':'document','source':{'type':'text','data':'TEXT'}}]
            MESSAGES  | 'system':[{'type':'document','source':{'type':'file','file_id':'file_1'}}]
            RESPONSES | 'previous_response_id':'resp_made_elsewhere'
            GEMINI    | 'cachedContent':'cachedContents/1'
            """)
    void largeInputIsHeldWhileItsCallIsInFlightAndCorrectedAfterwards(Sample sample, String fields) {
        Gate counted = new Gate();
        ScriptedProvider provider = serve(sample.providerType())
                .always(Script.status(200).waitFor(counted).send(sample.reply()));
        TestClient limited =
                drover.issueKey("'name': 'paced', 'tpm': 10000, 'rpm': 100").client();
        String body = with(fields.replace("TEXT", TEXT), sample.request("m", false));

        List<OpenStream> calls = callConcurrently(provider, () -> limited.open(sample.path("m", false), body));

        assertThat(provider.requests()).hasSizeBetween(1, 2);
        counted.open();
        calls.forEach(OpenStream::readAll);
        assertThat(limited.post(
                                sample.path("m", false),
                                with("'user':'" + TEXT.substring(20_000) + "'", sample.request("m", false)))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aStoredConversationIsHeldToo() {
        ScriptedProvider provider = serve("openai").always(Script.status(200).stall());
        TestClient limited = drover.issueKey("'name': 'paced', 'tpm': 10000").client();
        limited.send("PUT", "/v1/memories/long", "{'messages':[{'role':'user','content':'" + TEXT + "'}]}");

        List<OpenStream> calls = callConcurrently(
                provider,
                () -> limited.header("x-drover-memory", "long")
                        .open("/v1/chat/completions", Sample.CHAT.request("m", false)));

        assertThat(provider.requests()).hasSizeBetween(1, 2);
        calls.forEach(OpenStream::hangUp);
    }

    @Test
    void textThatATranslationAddsIsReservedToo() {
        ScriptedProvider provider = serve("anthropic").always(Script.status(200).stall());
        TestClient limited = drover.issueKey("'name': 'paced', 'tpm': 10000").client();
        String body = with(
                "'input':[{'type':'web_search_call','signature':'" + TEXT + "'},{'role':'user','content':'Go on'}]",
                "{\"model\":\"m\"}");

        List<OpenStream> calls = callConcurrently(provider, () -> limited.open("/v1/responses", body));

        assertThat(provider.requests()).hasSizeBetween(1, 2);
        calls.forEach(OpenStream::hangUp);
    }

    @Test
    void aCallWithHiddenInputCountsAsOneRequest() {
        serve("gemini");
        TestClient limited =
                drover.issueKey("'name': 'paced', 'tpm': 10000, 'rpm': 2").client();
        String body = with("'cachedContent':'cachedContents/1'", Sample.GEMINI.request("m", false));

        assertThat(Stream.generate(() -> limited.post(Sample.GEMINI.path("m", false), body)
                                .status())
                        .limit(3))
                .containsExactly(200, 200, 429);
    }

    /**
     * Makes ten calls at once, and waits until each has been refused or has reached the provider.
     */
    private static List<OpenStream> callConcurrently(ScriptedProvider provider, Supplier<OpenStream> call) {
        List<OpenStream> calls = Stream.generate(call).limit(10).toList();
        await().until(() -> calls.stream().filter(OpenStream::hasHead).count()
                        + provider.requests().size()
                == 10);
        return calls;
    }
}
