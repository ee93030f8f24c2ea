package io.drover.provider.credentials.google;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.http.LowLevelHttpResponse;
import io.drover.provider.credentials.TokenHttpClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Lets Google's library send its requests through a {@link TokenHttpClient}. */
final class HttpTransportAdapter extends HttpTransport {

    private final TokenHttpClient http;

    HttpTransportAdapter(TokenHttpClient http) {
        this.http = http;
    }

    @Override
    protected LowLevelHttpRequest buildRequest(String method, String url) {
        Map<String, String> headers = new HashMap<>();
        return new LowLevelHttpRequest() {
            @Override
            public void addHeader(String name, String value) {
                headers.put(name, value);
            }

            @Override
            @SuppressWarnings("deprecation") // The library has no other type for a request's body.
            public LowLevelHttpResponse execute() throws IOException {
                ByteArrayOutputStream body = new ByteArrayOutputStream();
                if (getStreamingContent() != null) {
                    getStreamingContent().writeTo(body);
                }
                if (getContentType() != null) {
                    headers.put(HttpHeaders.CONTENT_TYPE, getContentType());
                }
                return new ResponseAdapter(http.send(method, url, headers, body.toByteArray()));
            }
        };
    }

    private static final class ResponseAdapter extends LowLevelHttpResponse {

        private final TokenHttpClient.Response response;
        private final List<Map.Entry<String, String>> headers;

        ResponseAdapter(TokenHttpClient.Response response) {
            this.response = response;
            this.headers = List.copyOf(response.headers().toSingleValueMap().entrySet());
        }

        @Override
        public InputStream getContent() {
            return new ByteArrayInputStream(response.body());
        }

        /** The body has already been inflated. */
        @Override
        public @Nullable String getContentEncoding() {
            return null;
        }

        @Override
        public long getContentLength() {
            return response.body().length;
        }

        @Override
        public @Nullable String getContentType() {
            return response.headers().getFirst(HttpHeaders.CONTENT_TYPE);
        }

        @Override
        public @Nullable String getStatusLine() {
            return null;
        }

        @Override
        public int getStatusCode() {
            return response.status();
        }

        @Override
        public @Nullable String getReasonPhrase() {
            return null;
        }

        @Override
        public int getHeaderCount() {
            return headers.size();
        }

        @Override
        public String getHeaderName(int index) {
            return headers.get(index).getKey();
        }

        @Override
        public String getHeaderValue(int index) {
            return headers.get(index).getValue();
        }
    }
}
