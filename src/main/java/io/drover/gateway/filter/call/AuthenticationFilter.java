package io.drover.gateway.filter.call;

import io.drover.access.Credentials;
import io.drover.access.KeyRegistry;
import io.drover.access.RequestAuthenticator;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.InternalCall;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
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
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        InternalCall internalCall = call.errand();
        // In two steps, so that a call from the wrong address is on its key's record.
        call.keys(
                internalCall == null
                        ? keyRegistry.identify(Credentials.of(call.getRequest()))
                        : keyRegistry.revalidate(internalCall.keys()));
        authenticator.checkAddress(call.keys(), call.getRequest());
        return chain.filter(call);
    }
}
