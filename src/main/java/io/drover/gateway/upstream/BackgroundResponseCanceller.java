package io.drover.gateway.upstream;

import io.drover.gateway.call.Attempt;
import io.drover.provider.Provider;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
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
        Map<String, String> headers = attempt.providerHeaders();
        client.headers(request -> headers.forEach(request::set))
                .post()
                .uri(provider.cancelUrl(responseId))
                .response()
                .timeout(TIMEOUT)
                .filter(response ->
                        response.status().code() < 500 && response.status().code() != 429)
                .single()
                .retryWhen(RETRY)
                .subscribe(null, error -> logNotCancelled(callId, provider));
    }

    static void logNotCancelled(String callId, Provider provider) {
        log.warn(
                "The background response of the call {} could not be cancelled at {}, which may charge for all of it",
                callId,
                provider.name());
    }
}
