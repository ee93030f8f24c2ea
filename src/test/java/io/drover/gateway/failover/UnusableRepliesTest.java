package io.drover.gateway.failover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Tests replies that have status 200 but hold no answer. Each counts as a failure for the breaker and in the ledger,
 * and is billed.
 */
class UnusableRepliesTest extends FailoverTestBase {

    private static final String M_THEN_F_PRICED = "{name: m, deployments: [{provider: a}], fallbacks: [f], "
            + "price: {input: 1, output: 1}}, {name: f, deployments: [{provider: b}], price: {input: 0, output: 0}}";

    @ParameterizedTest
    @EnumSource
    void anEmptyObjectIsNoAnswer(Sample sample) {
        configureModels(sample, M_THEN_F_PRICED, "breaker: {failures: 1}");
        a.always(Script.ok("{}"));

        assertFailedOver(client.call(sample, "m"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"choices\":[]}", "{\"choices\":[{\"message\":{\"content\":\"It was cut"})
    void norIsAnEmptyOrUnfinishedBody(String body) {
        configureModels(M_THEN_F_PRICED, "breaker: {failures: 1}");
        a.always(Script.ok(body));

        assertFailedOver(client.chat("m"));
    }

    @Test
    void norIsAStreamThatOnlyEnds() {
        configureModels(M_THEN_F_PRICED, "breaker: {failures: 1}");
        a.always(Script.stream("data: {}\n\n", "data: [DONE]\n\n"));

        assertFailedOver(client.post("/v1/chat/completions", Sample.CHAT.request("m", true)));
    }

    @Test
    void truncatedGzipIsBilledByWhatCame() throws IOException {
        configureModels(M_THEN_F_PRICED, "breaker: {failures: 1}");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            String numbers =
                    IntStream.range(0, 5000).mapToObj(Integer::toString).collect(Collectors.joining(" "));
            gzip.write(Sample.CHAT.reply().replace("Hello", numbers).getBytes(UTF_8));
        }
        a.always(Script.status(200)
                .header("content-encoding", "gzip")
                .send(Arrays.copyOf(packed.toByteArray(), packed.size() / 2)));

        assertThat(assertFailedOver(client.chat("m")).path("output_tokens").asLong())
                .isBetween(2000L, 4000L);
    }

    @Test
    void aReplyThatCannotBeTranslatedIsAFailedAttempt() {
        configureModels(Sample.MESSAGES, M_THEN_F_PRICED, "breaker: {failures: 1}");
        a.always(Script.ok(Sample.MESSAGES.reply() + " and more"));

        assertFailedOver(client.chat("m"));
    }

    @Test
    void aWebPageIsNotPaidFor() {
        configureModels(M_THEN_F_PRICED, "");
        a.always(Script.ok("\n<html>Sign in to the network</html>"));

        assertThat(client.chat("m").header("x-drover-cost-usd")).isEqualTo("0");
    }

    /** Returns the ledger's record of the failed attempt. */
    private JsonNode assertFailedOver(ClientResponse answer) {
        assertThat(answer.header("x-drover-provider")).as(answer.toString()).isEqualTo("b");
        assertThat(deploymentField("m@a", "/breaker")).isEqualTo("open");
        JsonNode attempt = drover.awaitRecord(answer).at("/attempts/0");
        assertThat(attempt.path("outcome").asString()).isEqualTo("bad_reply");
        assertThat(attempt.path("estimated").asBoolean()).isTrue();
        assertThat(attempt.path("cost_usd").asDouble()).isPositive();
        return attempt;
    }
}
