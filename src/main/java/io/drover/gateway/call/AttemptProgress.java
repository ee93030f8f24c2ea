package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import io.drover.dialect.ReplyScanner;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What has come back from the provider so far in one attempt. The attempt's outcome is made from it at the end. */
public final class AttemptProgress {
    private static final List<String> FORWARDED_HEADERS = List.of("request-id", "x-request-id", "x-codex-turn-state");

    /** The headers in which providers give the id that their support asks for. A cloud's own id comes first. */
    private static final List<String> REQUEST_ID_HEADERS = List.of(
            "x-amzn-requestid",
            "x-request-id",
            "request-id",
            "apim-request-id",
            "x-ms-request-id",
            "x-goog-request-id",
            "x-generation-id",
            "mistral-correlation-id",
            "x-ds-trace-id",
            "msh-request-id",
            "nvcf-reqid",
            "inference-id");

    private static final List<String> SERVICE_TIER_HEADERS =
            List.of("x-amzn-bedrock-service-tier", "x-gemini-service-tier");

    private final Map<String, String> forwardedHeaders = new LinkedHashMap<>();
    private Consumer<HttpHeaders> headersListener = headers -> {};
    private @Nullable ReplyScanner scanner;
    private int status;
    private String requestId = "";
    private boolean chargeable;
    private @Nullable Reply reply;

    AttemptProgress() {}

    public void onHeaders(Consumer<HttpHeaders> listener) {
        headersListener = listener;
    }

    public void receiveHeaders(int status, HttpHeaders headers) {
        this.status = status;
        this.requestId = firstOf(REQUEST_ID_HEADERS, headers);
        scanner().onServiceTier(firstOf(SERVICE_TIER_HEADERS, headers));
        headersListener.accept(headers);
        for (String name : FORWARDED_HEADERS) {
            String value = headers.get(name);
            if (value != null) {
                forwardedHeaders.put(name, value);
            }
        }
    }

    private static String firstOf(List<String> names, HttpHeaders headers) {
        for (String name : names) {
            String value = headers.get(name);
            if (value != null) {
                return value;
            }
        }
        return "";
    }

    /** Returns zero until the reply's headers have arrived. */
    int status() {
        return status;
    }

    /** Returns whether the provider has answered with an error. Any other failure, such as a timeout, is in Drover's own words. */
    public boolean hasProviderError() {
        return status != 0 && (status / 100 != 2 || scanner().hasError());
    }

    String requestId() {
        return requestId;
    }

    /** Returns the provider's headers that the caller gets if this attempt wins. */
    public Map<String, String> forwardedHeaders() {
        return forwardedHeaders;
    }

    public ReplyScanner scanner() {
        return requireNonNull(scanner);
    }

    public void setScanner(ReplyScanner scanner) {
        this.scanner = scanner;
    }

    /** Returns whether the provider has received the request and has not rejected it, so that it may charge for it. */
    public boolean isChargeable() {
        return chargeable;
    }

    public void setChargeable(boolean chargeable) {
        this.chargeable = chargeable;
    }

    public boolean hasReply() {
        return reply != null;
    }

    /** Returns the reply in the caller's dialect. */
    public Reply reply() {
        return requireNonNull(reply);
    }

    public void setReply(Reply reply) {
        this.reply = reply;
    }
}
