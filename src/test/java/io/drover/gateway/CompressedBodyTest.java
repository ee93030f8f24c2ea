package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.luben.zstd.ZstdOutputStream;
import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests request bodies in gzip and zstd, good and bad, and that their memory is released. */
class CompressedBodyTest extends GatewayTest {

    private static final String CHAT = "/v1/chat/completions";

    @AfterEach
    void everyBodyIsReleased() {
        awaitNoBytesInFlight();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd", "GZip"})
    void theProviderGetsTheInflatedBody(String encoding) throws IOException {
        ScriptedProvider provider = serve("openai");

        post(CHAT, encoding, compress(encoding, Sample.CHAT.request("m", false)));

        assertThat(provider.onlyRequest().body()).isEqualTo(Sample.CHAT.request("upstream", false));
        assertThat(provider.onlyRequest().header("content-encoding")).isNull();
    }

    @Test
    void aControllerReadsItToo() throws IOException {
        serve("openai");

        assertThat(post("/v1/route", "zstd", compress("zstd", Sample.CHAT.request("m", false)))
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void theLimitIsOnTheInflatedSize(String encoding) throws IOException {
        serve("openai", "max-request-size: 64KB", "max-bytes-in-flight: 64KB");
        String largest = String.format("%-65536s", Sample.CHAT.request("m", false));

        assertThat(post(CHAT, encoding, compress(encoding, largest)).status()).isEqualTo(200);
        assertThat(post(CHAT, encoding, compress(encoding, largest + " ")).toString())
                .startsWith("413")
                .contains("max-request-size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void gigabytesInASmallBodyAreRefused(String encoding) throws IOException {
        byte[] megabyte = compress(encoding, " ".repeat(1 << 20));

        assertThat(post(CHAT, encoding, repeat(megabyte, 4096)).status()).isEqualTo(413);
    }

    @Test
    void theInflatedSizeIsCharged() throws IOException {
        Gate gate = new Gate();
        ScriptedProvider provider = serve("openai");
        provider.next(Script.stream().waitFor(gate).send(Sample.CHAT.events()));
        byte[] body = compress("gzip", String.format("%-100000s", Sample.CHAT.request("m", true)));

        CompletableFuture<ClientResponse> answer = CompletableFuture.supplyAsync(() -> post(CHAT, "gzip", body));

        await().until(() -> drover.scrape().sum("drover_request_bytes_in_flight") == 100_000);
        gate.open();
        assertThat(answer.join().status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void aCutOrCorruptBodyIsRefused(String encoding) throws IOException {
        ScriptedProvider provider = serve("openai");
        String request = Sample.CHAT.request("m", false);
        byte[] whole = compress(encoding, request);
        byte[] corrupt = whole.clone();
        corrupt[whole.length / 2] ^= 1;

        for (byte[] body : List.of(Arrays.copyOf(whole, whole.length - 1), corrupt, request.getBytes(UTF_8))) {
            assertThat(post(CHAT, encoding, body).toString())
                    .startsWith("400")
                    .contains("cannot be read as " + encoding);
        }
        assertThat(provider.requests()).isEmpty();
    }

    @Test
    void aZstdWindowOverEightMegabytesIsRefused() {
        byte[] frameWithWindowOf16Mb = HexFormat.of().parseHex("28b52ffd0070" + "110000" + "7b7d");

        assertThat(post(CHAT, "zstd", frameWithWindowOf16Mb).toString())
                .startsWith("400")
                .contains("too much memory");
    }

    @Test
    void aLongRunOfEmptyGzipMembersIsRefused() throws IOException {
        assertThat(post(CHAT, "gzip", repeat(compress("gzip", ""), 100_000)).status())
                .isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"br", "gzip, gzip"})
    void anotherEncodingIsRefusedWithTheChoices(String encoding) {
        assertThat(post(CHAT, encoding, new byte[1]).toString())
                .startsWith("400")
                .contains("in gzip, in zstd");
    }

    private ClientResponse post(String path, String encoding, byte[] body) {
        return client.header("content-encoding", encoding).send("POST", path, BodyPublishers.ofByteArray(body));
    }

    private static byte[] compress(String encoding, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out =
                encoding.equals("zstd") ? new ZstdOutputStream(bytes).setChecksum(true) : new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] repeat(byte[] bytes, int times) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        IntStream.range(0, times).forEach(unused -> all.writeBytes(bytes));
        return all.toByteArray();
    }
}
