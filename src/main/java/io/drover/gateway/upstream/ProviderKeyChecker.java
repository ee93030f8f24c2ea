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
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClientResponse;

/**
 * Checks each of a provider's keys by listing the provider's models, which costs nothing. Some providers show that list
 * to anyone, so a key counts as accepted only if a made-up key is refused.
 */
@Component
public final class ProviderKeyChecker {
    /**
     * The result of checking one key.
     *
     * @param key the id of the key
     * @param problem {@code ok}, {@code unchecked} if no fault was found but the key may be wrong, or the label of a
     *     failure
     */
    public record Result(
            String key, @Nullable String source, boolean ok, String problem, String message, long latencyMs) {}

    private record Finding(boolean ok, String problem, String message) {
        static Finding of(CallFailure failure) {
            return new Finding(false, failure.kind().label(), failure.getMessage());
        }

        static Finding unchecked(String message) {
            return new Finding(true, "unchecked", message);
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int CONCURRENCY = 8;
    private static final int MAX_BODY_CHARS = 64 * 1024;
    private static final ProviderKey MADE_UP_KEY = ProviderKey.of("drover-connection-test");
    private static final Set<FailureKind> KEY_REFUSALS =
            Set.of(FailureKind.KEY_REFUSED, FailureKind.KEY_FORBIDDEN, FailureKind.BAD_REQUEST);

    /** A list can be megabytes long, so only its beginning is read, and it is not parsed. */
    private static final Pattern MODEL_LIST =
            Pattern.compile("(?s)\\s*(\\[|\\{.*\"(data|models)\"\\s*:\\s*(\\[|null))");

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
        long start = System.nanoTime();
        return findFailure(provider, key, loop)
                .map(Finding::of)
                .switchIfEmpty(Mono.defer(() -> describeSuccess(provider, key, loop)))
                .map(finding -> new Result(
                        key.id(),
                        key.source(),
                        finding.ok(),
                        finding.problem(),
                        provider.redact(finding.message()),
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)));
    }

    /** A cloud's credentials are fetched even if there is no list of models, because that alone finds most faults. */
    private Mono<CallFailure> findFailure(Provider provider, ProviderKey key, EventLoop loop) {
        String url = provider.modelsUrl();
        CredentialCache credentials = providerCredentials.of(provider);
        if (credentials == null) {
            return url == null ? Mono.empty() : listModelsWith(key, provider, url, loop);
        }
        return credentials
                .get()
                .flatMap(credential -> {
                    if (url == null) {
                        return Mono.empty();
                    }
                    Map<String, String> headers = new HashMap<>();
                    provider.addHeaders(headers);
                    headers.putAll(credential.headersFor(new SignableRequest(HttpMethod.GET, url, headers, List.of())));
                    return listModels(provider, url, headers, loop).map(failure -> failure.mapText(credential::redact));
                })
                .onErrorResume(CallFailure.class, Mono::just);
    }

    /** Says how much it proves that no failure was found. */
    private Mono<Finding> describeSuccess(Provider provider, ProviderKey key, EventLoop loop) {
        String url = provider.modelsUrl();
        boolean hasCredentials = provider.credentials() != null;
        if (url == null) {
            return Mono.just(
                    Finding.unchecked(
                            (hasCredentials ? "Drover has credentials, but sent" : "Drover sent")
                                    + " nothing to the provider, which has no free route to test with. Only a call can show that it works."));
        }
        if (key.isAbsent() && !hasCredentials) {
            return Mono.just(new Finding(true, CallRecord.OK, "The provider lists its models. No model was called."));
        }
        String subject = hasCredentials ? "these credentials" : "this key";
        return listModelsWith(MADE_UP_KEY, provider, url, loop)
                .map(
                        failure -> KEY_REFUSALS.contains(failure.kind())
                                ? new Finding(
                                        true,
                                        CallRecord.OK,
                                        "The provider accepts %s for its list of models. Credit and access to each model were not checked."
                                                .formatted(subject))
                                : Finding.unchecked(
                                        "The provider lists its models, but Drover could not learn whether that needs a valid key."))
                .defaultIfEmpty(Finding.unchecked(
                        "The provider lists its models for a made-up key too, so only a call can check %s."
                                .formatted(subject)));
    }

    private Mono<CallFailure> listModelsWith(ProviderKey key, Provider provider, String url, EventLoop loop) {
        Map<String, String> headers = new HashMap<>();
        provider.addHeaders(headers);
        provider.authenticate(key, ProviderApi.CHAT, headers);
        return listModels(provider, url, headers, loop);
    }

    private Mono<CallFailure> listModels(Provider provider, String url, Map<String, String> headers, EventLoop loop) {
        return clients.clientFor(provider, loop, true)
                .headers(request -> headers.forEach(request::set))
                .get()
                .uri(url)
                .response((response, body) -> readFailure(provider, response, body))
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
                .takeUntil(piece -> text.append(piece).length() > MAX_BODY_CHARS)
                .then(Mono.fromSupplier(() -> failureOf(provider, status, text.toString())));
    }

    private static @Nullable CallFailure failureOf(Provider provider, int status, String body) {
        if (status == 404) {
            return FailureKind.NOT_FOUND.because(
                    "There is no list of models at this address, so the key was not checked. Either base-url is wrong, or the provider has no list.");
        }
        if (status / 100 != 2) {
            return provider.classifyError(Dialect.CHAT, status, ProviderError.parse(body), null);
        }
        return MODEL_LIST.matcher(body).lookingAt()
                ? null
                : FailureKind.BAD_REPLY.because(
                        "It answered with something other than a list of models. Check base-url.");
    }
}
