package io.drover.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests which headers pass between the caller and the provider. */
class HeadersTest extends GatewayTest {
    @Test
    void onlyListedHeadersReachTheProvider() {
        configure("""
                providers:
                  - {name: p, type: anthropic, base-url: <p>, api-keys: [k1], headers: {X-Region: eu, anthropic-beta: ours}}
                """);

        client.header("anthropic-beta", "theirs")
                .header("anthropic-version", "2030-01-01")
                .header("anthropic-organization-id", "org")
                .header("anthropic-user-profile-id", "a-customer-to-bill")
                .header("x-api-key", "sk-ant-from-the-callers-environment")
                .header("cookie", "a=b")
                .header("x-forwarded-for", "192.0.2.1")
                .header("x-drover-session", "s")
                .post("/v1/messages?beta=true&key=unused", Sample.MESSAGES.request("p/claude", false));

        ReceivedRequest request = provider("p").onlyRequest();
        assertThat(request.target()).isEqualTo("/v1/messages?beta=true");
        assertThat(request.headers())
                .containsAllEntriesOf(Map.of(
                        "x-api-key",
                        "k1",
                        "x-region",
                        "eu",
                        "anthropic-beta",
                        "theirs,ours",
                        "anthropic-version",
                        "2030-01-01"))
                .containsOnlyKeys(
                        "x-api-key",
                        "x-region",
                        "anthropic-beta",
                        "anthropic-version",
                        "host",
                        "user-agent",
                        "accept",
                        "accept-encoding",
                        "content-type",
                        "content-length");
    }

    @Test
    void onlyListedHeadersReachTheCaller() {
        serve("openai")
                .next(Script.ok(Sample.CHAT.reply())
                        .header("x-request-id", "req_1")
                        .header("set-cookie", "a=b")
                        .header("openai-organization", "org")
                        .header("x-ratelimit-remaining-requests", "99"));

        ClientResponse answer = client.chat("m");

        assertThat(answer.response().headers().map().keySet())
                .filteredOn(name -> !name.startsWith("x-drover-"))
                .containsExactlyInAnyOrder("content-type", "content-length", "x-request-id");
    }

    @Test
    void aRedirectIsNotFollowed() {
        serve("openai")
                .always(Script.status(307)
                        .header("location", provider("elsewhere").url()));

        assertThat(client.chat("m").status()).isEqualTo(502);
        assertThat(provider("elsewhere").requests()).isEmpty();
    }

    @Test
    void withNoCollectorTheCallersTraceparentPassesAsItIs() {
        String traceparent = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";
        ScriptedProvider provider = serve("openai");

        client.header("traceparent", traceparent).chat("m");

        assertThat(provider.onlyRequest().header("traceparent")).isEqualTo(traceparent);
    }
}
