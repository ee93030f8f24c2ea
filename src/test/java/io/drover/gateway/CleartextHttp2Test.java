package io.drover.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.net.URI;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;

/** Tests callers that use HTTP/2 without TLS, or that ask to upgrade to it. */
class CleartextHttp2Test extends GatewayTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallerWhoBeginsInHttp2IsAnswered(boolean streamed) {
        serve("anthropic");

        String body = call(streamed).aggregate().asString(UTF_8).block();

        assertThat(body).isEqualTo(streamed ? Sample.MESSAGES.stream() : Sample.MESSAGES.reply());
    }

    @Test
    void resettingTheStreamClosesTheProvidersRequest() {
        ScriptedProvider provider =
                serve("anthropic").next(Script.stream(Sample.MESSAGES.opening()).stall());

        assertThat(call(true).asString(UTF_8).blockFirst()).startsWith("event: message_start");

        await().until(provider.onlyRequest()::closedByGateway);
    }

    /** Java's HTTP client asks for the upgrade by default, and sends the whole body in that same request. */
    @ParameterizedTest
    @CsvSource({"false, 0", "true, 0", "true, 300000"})
    void aFirstCallThatAsksForAnUpgradeIsAnswered(boolean streamed, int padding) throws Exception {
        serve("openai");
        HttpRequest request = HttpRequest.newBuilder(URI.create(url("/v1/chat/completions")))
                .version(Version.HTTP_2)
                .timeout(Duration.ofSeconds(10))
                .header("x-api-key", RunningDrover.CLIENT_KEY)
                .POST(HttpRequest.BodyPublishers.ofString(Sample.CHAT.request("m", streamed) + " ".repeat(padding)))
                .build();

        HttpResponse<String> response =
                java.net.http.HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo(streamed ? Sample.CHAT.stream() : Sample.CHAT.reply());
    }

    private ByteBufFlux call(boolean streamed) {
        return HttpClient.create()
                .protocol(HttpProtocol.H2C)
                .headers(headers -> headers.set("x-api-key", RunningDrover.CLIENT_KEY))
                .post()
                .uri(url("/v1/messages"))
                .send(ByteBufFlux.fromString(Mono.just(Sample.MESSAGES.request("m", streamed))))
                .responseContent();
    }

    private String url(String path) {
        return "http://127.0.0.1:" + drover.port() + path;
    }
}
