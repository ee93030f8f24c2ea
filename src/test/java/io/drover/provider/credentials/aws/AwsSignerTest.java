package io.drover.provider.credentials.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.provider.credentials.SignableRequest;
import io.drover.testing.SettableClock;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.HttpMethod;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

class AwsSignerTest {

    private final AwsSigner signer = new AwsSigner(
            AwsBasicCredentials.create("AKIDEXAMPLE", "secret"),
            "us-east-1",
            new SettableClock("2026-12-29T00:00:00Z"));
    private final List<ByteBuffer> body = List.of(
            ByteBuffer.wrap("x{".getBytes(UTF_8), 1, 1), UTF_8.encode("}").asReadOnlyBuffer());

    @Test
    void theSignatureCoversEveryPartOfTheBodyAndThePathEncodedTwice() {
        Map<String, String> headers = sign("https://bedrock-runtime.us-east-1.amazonaws.com/model/us.m-v1%3A0/invoke");

        assertThat(headers.get("authorization"))
                .contains("SignedHeaders=content-type;host;x-amz-content-sha256;x-amz-date,")
                .endsWith("845be359a5240d9bba1a3aa9fe2826afadc3ffca164d1e0b717be4f29df4a0f2");
        assertThat(body).allMatch(part -> part.remaining() == 1);
    }

    @ParameterizedTest
    @CsvSource({
        "bedrock-runtime.eu-west-3.amazonaws.com, eu-west-3/bedrock",
        "bedrock-runtime-fips.us-gov-west-1.amazonaws.com, us-gov-west-1/bedrock",
        "bedrock-mantle.us-west-2.api.aws, us-west-2/bedrock-mantle",
        "vpce-1.bedrock-runtime.eu-west-1.vpce.amazonaws.com, eu-west-1/bedrock",
        "local_stack:4566, us-east-1/bedrock"
    })
    void theHostIsSignedAsItIsSentAndDecidesTheScope(String host, String scope) {
        Map<String, String> headers = sign("https://" + host + "/model/m/invoke");

        assertThat(headers).containsEntry("host", host);
        assertThat(headers.get("authorization")).contains("/20261229/" + scope + "/aws4_request");
    }

    private Map<String, String> sign(String url) {
        return signer.headersFor(new SignableRequest(
                HttpMethod.POST, url, Map.of("content-type", "application/json", "traceparent", "1"), body));
    }
}
