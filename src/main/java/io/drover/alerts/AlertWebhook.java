package io.drover.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.config.AlertSettings;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.provider.HttpClientConfigurer;
import io.drover.store.Redis;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.util.retry.Retry;
import tools.jackson.databind.node.ObjectNode;

/** Posts alerts to {@code alerts.webhook-url}, one at a time and without delaying any call. */
@Component
final class AlertWebhook implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(AlertWebhook.class);
    private static final int MAX_QUEUED_ALERTS = 200;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_RETRIES = 3;
    private static final Duration DEDUPLICATION_WINDOW = Duration.ofMinutes(10);

    private static final class ErrorStatusException extends RuntimeException {
        final int status;

        ErrorStatusException(int status) {
            super("it answered " + status);
            this.status = status;
        }
    }

    private final LiveConfig config;
    private final Redis redis;
    private final Sinks.Many<Alert> queue =
            Sinks.many().unicast().onBackpressureBuffer(new ArrayBlockingQueue<>(MAX_QUEUED_ALERTS));
    private final Disposable sender;

    AlertWebhook(LiveConfig config, Redis redis) {
        this.redis = redis;
        this.config = config;
        sender = queue.asFlux()
                .publishOn(Schedulers.boundedElastic(), 1)
                .filterWhen(this::isFirstReport, 1)
                .concatMap(this::post)
                .subscribe();
    }

    @EventListener
    synchronized void onAlert(Alert alert) {
        if (config.current().alerts() != null && queue.tryEmitNext(alert).isFailure()) {
            log.warn("An alert was left out, because too many are waiting for the webhook");
        }
    }

    @Override
    public void close() {
        sender.dispose();
    }

    /**
     * Builds a payload for both Slack, which reads {@code text}, and Discord, which reads {@code content}. The text is
     * escaped so that a name in it cannot become a mention or a link.
     */
    static String payloadOf(Alert alert) {
        String text = "Drover: " + alert.text().replaceAll("(?i)@(?=everyone|here|channel)|(?<=])(?=\\()", "$0\u200b");
        ObjectNode payload = Json.object()
                .put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .put("content", text.replace("<", "<\u200b"));
        payload.putObject("allowed_mentions").putArray("parse");
        return payload.toString();
    }

    /**
     * Checks that no replica has just sent the same alert. Each replica notices a provider's outage and recovery by
     * itself, and only the first to notice should report it.
     */
    private Mono<Boolean> isFirstReport(Alert alert) {
        return redis.getAndSet("alert:" + alert.subject(), alert.text(), DEDUPLICATION_WINDOW)
                .map(last -> !last.equals(alert.text()))
                .defaultIfEmpty(true);
    }

    private Mono<Void> post(Alert alert) {
        AlertSettings settings = config.current().alerts();
        if (settings == null) {
            return Mono.empty();
        }
        return Mono.defer(() -> HttpClientConfigurer.configure(HttpClient.newConnection(), settings.connection(), null)
                        .headers(headers -> headers.set("content-type", "application/json"))
                        .post()
                        .uri(settings.webhookUrl())
                        .send((request, out) ->
                                out.sendByteArray(Mono.just(payloadOf(alert).getBytes(UTF_8))))
                        .response())
                .subscribeOn(Schedulers.boundedElastic())
                .timeout(TIMEOUT)
                .flatMap(response -> response.status().code() / 100 == 2
                        ? Mono.<Void>empty()
                        : Mono.error(new ErrorStatusException(response.status().code())))
                .retryWhen(Retry.backoff(MAX_RETRIES, Duration.ofSeconds(1))
                        .filter(AlertWebhook::isSafeToRetry)
                        .onRetryExhaustedThrow((spec, last) -> last.failure()))
                .onErrorResume(error -> Mono.fromRunnable(() -> log.warn(
                        "The alert webhook did not take \"{}\": {}",
                        alert.text(),
                        // Other messages may quote the URL, which is a secret.
                        error instanceof ErrorStatusException
                                ? error.getMessage()
                                : error.getClass().getSimpleName())));
    }

    /**
     * Returns whether the alert was certainly not delivered. After a timeout it may have been, and no alert is sent
     * twice.
     */
    private static boolean isSafeToRetry(Throwable error) {
        return error instanceof ErrorStatusException response
                ? response.status == 429 || response.status >= 500
                : error instanceof ConnectException || error instanceof UnknownHostException;
    }
}
