package io.drover.gateway.filter.attempt;

import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.ProviderRequest;
import io.drover.gateway.upstream.ProviderCredentials;
import io.drover.provider.Provider;
import io.drover.provider.credentials.Credential;
import io.drover.provider.credentials.CredentialCache;
import io.drover.provider.credentials.SignableRequest;
import java.util.Map;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Sets the provider's key, or authenticates the request with a cloud's credential. It comes last, because a signature
 * covers the final headers and body.
 */
@Component
public final class ProviderAuthFilter implements AttemptFilter {

    private final ProviderCredentials providerCredentials;

    ProviderAuthFilter(ProviderCredentials providerCredentials) {
        this.providerCredentials = providerCredentials;
    }

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Provider provider = attempt.target().provider();
        Map<String, String> headers = attempt.providerHeaders();
        CredentialCache credentials = providerCredentials.of(provider);
        if (credentials == null) {
            provider.authenticate(
                    attempt.target().key(), attempt.request().route().api(), headers);
            return next;
        }
        Mono<Credential> inTime = credentials
                .get()
                .timeout(
                        attempt.call().timeLeft(),
                        Mono.error(() -> FailureKind.DEADLINE.because(
                                "The provider's credentials did not arrive within total-timeout.")));
        return attempt.call().scope().resume(inTime).flatMap(credential -> {
            ProviderRequest request = attempt.request();
            attempt.setCredential(credential, credentials);
            headers.putIfAbsent("content-type", MediaType.APPLICATION_JSON_VALUE);
            headers.putAll(credential.headersFor(
                    new SignableRequest(HttpMethod.POST, request.url(), headers, request.body())));
            return next;
        });
    }
}
