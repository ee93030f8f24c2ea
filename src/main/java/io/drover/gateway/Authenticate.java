package io.drover.gateway;

import io.drover.access.Credentials;
import io.drover.access.Doorway;
import io.drover.access.KeyRing;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Errand;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Checks the caller's key and address, before any of the body is read. */
@Component
final class Authenticate implements CallFilter {
    private final KeyRing ring;
    private final Doorway doorway;

    Authenticate(KeyRing ring, Doorway doorway) {
        this.ring = ring;
        this.doorway = doorway;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        Errand errand = call.errand();
        // In two steps, so that a call from the wrong address is on its key's record.
        call.keys(errand == null ? ring.identify(Credentials.of(call.getRequest())) : ring.current(errand.keys()));
        doorway.checkAddress(call.keys(), call.getRequest());
        return chain.filter(call);
    }
}
