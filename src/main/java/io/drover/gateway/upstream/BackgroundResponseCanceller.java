package io.drover.gateway.upstream;

import io.drover.gateway.call.Attempt;
import io.drover.provider.Provider;
import io.drover.provider.credentials.CredentialCache;
import io.drover.provider.credentials.SignableRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpMethod;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.util.retry.Retry;

/** Cancels a {@code background} response, which the provider would go on generating after the connection has closed. */
final class BackgroundResponseCanceller {

    private static final Logger log = LoggerFactory.getLogger(BackgroundResponseCanceller.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Retry RETRY = Retry.backoff(3, Duration.ofSeconds(1));

    private BackgroundResponseCanceller() {}

    /**
     * Returns without waiting. A 4xx status other than 429 means that the response has already ended, and is not
     * retried.
     */
    static void cancel(Attempt attempt, String responseId, HttpClient client) {
        Provider provider = attempt.target().provider();
        String callId = attempt.call().id();
        String url = provider.cancelUrl(responseId);
        headersFor(url, attempt.providerHeaders(), attempt.credentials())
                .flatMap(headers -> client.headers(request -> headers.forEach(request::set))
                        .post()
                        .uri(url)
                        .response())
                .timeout(TIMEOUT)
                .filter(response ->
                        response.status().code() < 500 && response.status().code() != 429)
                .single()
                .retryWhen(RETRY)
                .subscribe(null, error -> logNotCancelled(callId, provider));
    }

    /** The attempt's own signature covers another request, and its token may have expired during the stream. */
    private static Mono<Map<String, String>> headersFor(
            String url, Map<String, String> sent, @Nullable CredentialCache credentials) {
        if (credentials == null) {
            return Mono.just(sent);
        }
        return credentials.get().map(credential -> {
            Map<String, String> headers = new HashMap<>(sent);
            headers.putAll(credential.headersFor(new SignableRequest(HttpMethod.POST, url, sent, List.of())));
            return headers;
        });
    }

    static void logNotCancelled(String callId, Provider provider) {
        log.warn(
                "The background response of the call {} could not be cancelled at {}, which may charge for all of it",
                callId,
                provider.name());
    }
}
