package io.drover.provider.credentials.aws;

import io.drover.provider.bedrock.SigningScope;
import io.drover.provider.credentials.Credential;
import io.drover.provider.credentials.SignableRequest;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/** Signs requests to Bedrock with Signature Version 4. */
final class AwsSigner implements Credential {

    private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

    private final AwsCredentials credentials;
    private final String region;
    private final Clock clock;

    AwsSigner(AwsCredentials credentials, String region, Clock clock) {
        this.credentials = credentials;
        this.region = region;
        this.clock = clock;
    }

    /** The result includes {@code host}, so that what is sent is what was signed. */
    @Override
    public Map<String, String> headersFor(SignableRequest request) {
        SigningScope scope = SigningScope.of(request.url(), region);
        Map<String, String> headers = new HashMap<>();
        SIGNER.sign(signing -> signing.identity(credentials)
                        .request(toSdkRequest(request))
                        .payload(() -> streamOf(request.body()))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, scope.service())
                        .putProperty(AwsV4HttpSigner.REGION_NAME, scope.region())
                        .putProperty(HttpSigner.SIGNING_CLOCK, clock))
                .request()
                .forEachHeader((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        return headers;
    }

    @Override
    public Optional<Instant> expiry() {
        return credentials.expirationTime();
    }

    @Override
    public List<String> secrets() {
        return credentials instanceof AwsSessionCredentials session
                ? List.of(session.secretAccessKey(), session.sessionToken())
                : List.of(credentials.secretAccessKey());
    }

    /** Takes only the headers that AWS wants signed, because a service mesh may rewrite others, such as a trace's. */
    private static SdkHttpRequest toSdkRequest(SignableRequest request) {
        UriComponents url = UriComponentsBuilder.fromUriString(request.url()).build();
        SdkHttpRequest.Builder builder = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(request.method().name()))
                .protocol(url.getScheme())
                .host(url.getHost())
                .port(url.getPort())
                .encodedPath(url.getPath())
                .rawQueryParameters(url.getQueryParams());
        request.headers().forEach((name, value) -> {
            if (name.equals("content-type") || name.startsWith("x-amz")) {
                builder.putHeader(name, value);
            }
        });
        return builder.build();
    }

    private static InputStream streamOf(List<ByteBuffer> body) {
        return new SequenceInputStream(Collections.enumeration(body.stream()
                .map(part -> DefaultDataBufferFactory.sharedInstance
                        .wrap(part.duplicate())
                        .asInputStream())
                .toList()));
    }
}
