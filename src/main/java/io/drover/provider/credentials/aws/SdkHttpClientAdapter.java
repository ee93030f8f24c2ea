package io.drover.provider.credentials.aws;

import io.drover.provider.credentials.TokenHttpClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Lets the AWS SDK send its requests through a {@link TokenHttpClient}. */
record SdkHttpClientAdapter(TokenHttpClient http) implements SdkHttpClient {

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                return send(request.httpRequest(), request.contentStreamProvider());
            }

            @Override
            public void abort() {
                // The SDK aborts only for its own timeouts, and none is set.
            }
        };
    }

    @Override
    public void close() {
        // No connection outlives its request.
    }

    private HttpExecuteResponse send(SdkHttpRequest request, Optional<ContentStreamProvider> content)
            throws IOException {
        Map<String, String> headers = new HashMap<>();
        request.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        byte[] body = content.isPresent() ? content.get().newStream().readAllBytes() : new byte[0];
        TokenHttpClient.Response response =
                http.send(request.method().name(), request.getUri().toString(), headers, body);
        SdkHttpResponse.Builder head = SdkHttpResponse.builder().statusCode(response.status());
        response.headers().forEach(head::putHeader);
        return HttpExecuteResponse.builder()
                .response(head.build())
                .responseBody(AbortableInputStream.create(new ByteArrayInputStream(response.body())))
                .build();
    }
}
