package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the forms that a reply can take: usage chunks, JSON arrays, CRLF line ends, unknown events and gzip. */
class StreamShapesTest extends GatewayTest {
    @Test
    void theUsageChunkIsAskedForAndHiddenFromACallerWhoDidNotAsk() {
        ScriptedProvider provider = serve("openai");

        String stream = client.open("/v1/chat/completions", "{\"model\":\"m\",\"stream\":true,\"messages\":[]}")
                .readAll();

        assertThat(provider.onlyRequest()
                        .json()
                        .at("/stream_options/include_usage")
                        .asBoolean())
                .isTrue();
        assertThat(stream).isEqualTo(Sample.CHAT.stream().replaceAll("data: .*\"usage\".*\n\n", ""));
        awaitMetricIncrease(5, "drover_tokens_total", "model=m", "type=output");
    }

    @Test
    void geminiWithoutAltSseGetsOneJsonArray() {
        serve("gemini");

        ClientResponse answer = client.post("/v1beta/models/m:streamGenerateContent", Sample.GEMINI.request("m", true));

        assertThat(answer.header("content-type")).isEqualTo("application/json");
        assertThat(answer.json().findValuesAsString("text")).containsExactly("", "Hello", " wörld");
    }

    @ParameterizedTest
    @EnumSource
    void crlfLineEndsPassWhenTheyComeAByteAtATime(Sample sample) {
        String crlf = sample.stream().replace("\n", "\r\n");
        Script script = Script.stream();
        for (byte one : crlf.getBytes(UTF_8)) {
            script.send(new byte[] {one});
        }
        serve(sample.providerType()).next(script);

        assertThat(client.stream(sample, "m").readAll()).isEqualTo(crlf);
    }

    @Test
    void anEventThatDroverDoesNotKnowPasses() {
        Sample sample = Sample.MESSAGES;
        String novel = "event: hologram\ndata: {\"type\":\"hologram\",\"depth\":3}\n\n";
        serve("anthropic").next(Script.stream(sample.opening()).send(novel).send(sample.rest()));

        assertThat(client.stream(sample, "m").readAll())
                .contains(sample.opening().get(1) + novel + sample.rest().get(0));
    }

    @Test
    void aGzippedReplyIsUnpackedAndBilled() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(Sample.CHAT.reply().getBytes(UTF_8));
        }
        serve("openai")
                .next(Script.status(200).header("content-encoding", "gzip").send(packed.toByteArray()));

        ClientResponse answer = client.chat("m");

        assertThat(answer.body()).isEqualTo(Sample.CHAT.reply());
        assertThat(answer.header("content-encoding")).isNull();
        assertThat(answer.header("x-drover-cost-usd")).isEqualTo("0.00007");
    }

    @Test
    void aGzippedStreamIsUnpackedAsItComes() throws IOException {
        Gate gate = new Gate();
        Script script = Script.stream().header("content-encoding", "gzip");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed, true)) {
            gzip.write(String.join("", Sample.CHAT.opening()).getBytes(UTF_8));
            gzip.flush();
            script.send(packed.toByteArray()).waitFor(gate);
            packed.reset();
            gzip.write(String.join("", Sample.CHAT.rest()).getBytes(UTF_8));
        }
        serve("openai").next(script.send(packed.toByteArray()));

        OpenStream stream = client.stream(Sample.CHAT, "m");
        stream.readUntil("Hello");
        gate.open();

        assertThat(stream.readAll()).isEqualTo(Sample.CHAT.stream());
    }
}
