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

    private final Map<String, String> forwardedHeaders = new LinkedHashMap<>();
    private Consumer<HttpHeaders> headersListener = headers -> {};
    private @Nullable ReplyScanner scanner;
    private boolean chargeable;
    private @Nullable Reply reply;

    AttemptProgress() {}

    public void onHeaders(Consumer<HttpHeaders> listener) {
        headersListener = listener;
    }

    public void receiveHeaders(HttpHeaders headers) {
        headersListener.accept(headers);
        for (String name : FORWARDED_HEADERS) {
            String value = headers.get(name);
            if (value != null) {
                forwardedHeaders.put(name, value);
            }
        }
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
