package io.drover.gateway;

import io.drover.access.Credentials;
import io.drover.access.KeyRing;
import io.drover.gateway.call.Call;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Checks the caller's key, before any of the body is read. */
@Component
final class Authenticate implements CallFilter {
    private final KeyRing ring;

    Authenticate(KeyRing ring) {
        this.ring = ring;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        call.keys(ring.identify(Credentials.of(call.getRequest())));
        return chain.filter(call);
    }
}
