package io.drover.provider.credentials;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpMethod;

/**
 * A request exactly as it will be sent.
 *
 * @param url the URL, with its path already encoded
 */
public record SignableRequest(HttpMethod method, String url, Map<String, String> headers, List<ByteBuffer> body) {}
