package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.ProviderApi;
import io.drover.ledger.CallRecord;
import io.drover.provider.Provider;
import io.drover.provider.ProviderKey;
import io.drover.provider.credentials.CredentialCache;
import io.drover.provider.credentials.SignableRequest;
import io.drover.provider.spi.ProviderError;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClientResponse;

/**
 * Checks each of a provider's keys by listing the provider's models, which costs nothing. A key whose account has no
 * credit may still pass.
 */
@Component
public final class ProviderKeyChecker {
    /**
     * The result of checking one key.
     *
     * @param key the id of the key
     * @param problem {@code ok}, or the label of the failure
     */
    public record Result(String key, boolean ok, String problem, String message, long latencyMs) {}

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int CONCURRENCY = 8;
    private static final int MAX_ERROR_CHARS = 64 * 1024;

    private final ProviderClients clients;
    private final ProviderCredentials providerCredentials;

    ProviderKeyChecker(ProviderClients clients, ProviderCredentials providerCredentials) {
        this.clients = clients;
        this.providerCredentials = providerCredentials;
    }

    public Mono<List<Result>> check(Provider provider, EventLoop loop) {
        return Flux.fromIterable(provider.keys())
                .flatMapSequential(key -> check(provider, key, loop), CONCURRENCY)
                .collectList();
    }

    private Mono<Result> check(Provider provider, ProviderKey key, EventLoop loop) {
        String url = provider.modelsUrl();
        long start = System.nanoTime();
        LongSupplier elapsedMillis = () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        return findFailure(provider, key, url, loop)
                .map(failure -> new Result(
                        key.id(),
                        false,
                        failure.kind().label(),
                        provider.redact(failure.getMessage()),
                        elapsedMillis.getAsLong()))
                .switchIfEmpty(Mono.fromSupplier(() -> url == null
                        ? new Result(
                                key.id(),
                                true,
                                "unchecked",
                                "The provider has no free route with which to test a key.",
                                0)
                        : new Result(
                                key.id(),
                                true,
                                CallRecord.OK,
                                "The provider accepts this key.",
                                elapsedMillis.getAsLong())));
    }

    /** A cloud's credentials are fetched even if there is no list of models, because that alone finds most faults. */
    private Mono<CallFailure> findFailure(Provider provider, ProviderKey key, @Nullable String url, EventLoop loop) {
        Map<String, String> headers = new HashMap<>();
        provider.addHeaders(headers);
        CredentialCache credentials = providerCredentials.of(provider);
        if (credentials == null) {
            provider.authenticate(key, ProviderApi.CHAT, headers);
            return url == null ? Mono.empty() : listModels(provider, url, headers, loop);
        }
        return credentials
                .get()
                .flatMap(credential -> {
                    if (url == null) {
                        return Mono.empty();
                    }
                    headers.putAll(credential.headersFor(new SignableRequest(HttpMethod.GET, url, headers, List.of())));
                    return listModels(provider, url, headers, loop).map(failure -> failure.mapText(credential::redact));
                })
                .onErrorResume(CallFailure.class, Mono::just);
    }

    private Mono<CallFailure> listModels(Provider provider, String url, Map<String, String> headers, EventLoop loop) {
        return clients.clientFor(provider, loop, true)
                .headers(request -> headers.forEach(request::set))
                .get()
                .uri(url)
                .response((response, body) -> response.status().code() / 100 == 2
                        ? Mono.<CallFailure>empty()
                        : readFailure(provider, response, body))
                .next()
                .timeout(
                        TIMEOUT,
                        Mono.just(FailureKind.TIMEOUT.because(
                                "It did not answer within " + TIMEOUT.toSeconds() + " seconds.")))
                .onErrorResume(
                        error -> Mono.just(FailureKind.UNREACHABLE.because(ConnectErrorMessages.describe(error))));
    }

    private static Mono<CallFailure> readFailure(Provider provider, HttpClientResponse response, ByteBufFlux body) {
        int status = response.status().code();
        StringBuilder text = new StringBuilder();
        return body.asString(UTF_8)
                .takeUntil(piece -> text.append(piece).length() > MAX_ERROR_CHARS)
                .then(Mono.fromSupplier(() -> status == 404
                        ? FailureKind.NOT_FOUND.because("It has no list of models at this address. Check base-url.")
                        : provider.classifyError(Dialect.CHAT, status, ProviderError.parse(text.toString()), null)));
    }
}
