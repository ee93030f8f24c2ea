package io.drover.gateway.filter.call;

import io.drover.access.ClientKeyExtractor;
import io.drover.access.KeyRegistry;
import io.drover.access.RequestAuthenticator;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.CallRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Checks the caller's key and address, before any of the body is read. */
@Component
public final class AuthenticationFilter implements CallFilter {
    private final KeyRegistry keyRegistry;
    private final RequestAuthenticator authenticator;

    AuthenticationFilter(KeyRegistry keyRegistry, RequestAuthenticator authenticator) {
        this.keyRegistry = keyRegistry;
        this.authenticator = authenticator;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        CallRequest.Internal internal = call.request().internal();
        // The keys are set before the address is checked, so that a call from a wrong address is recorded under its
        // key.
        call.caller()
                .setKeys(
                        internal == null
                                ? keyRegistry.identify(
                                        ClientKeyExtractor.of(call.request().http()))
                                : keyRegistry.revalidate(internal.keys()));
        authenticator.checkAddress(call.caller().keys(), call.request().http());
        return next;
    }
}
