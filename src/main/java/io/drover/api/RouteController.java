package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.Doorway;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Snapshot;
import io.drover.conversation.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.RequestOutline;
import io.drover.dialect.RequestScanner;
import io.drover.gateway.Demands;
import io.drover.gateway.Uploads;
import io.drover.gateway.call.CallHeaders;
import io.drover.routing.Auto;
import io.drover.routing.Explanation;
import io.drover.routing.Planner;
import java.util.List;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Says where a Chat request would go, and why. Nothing is sent upstream, and nothing is billed. */
@RestController
class RouteController {
    private final Doorway doorway;
    private final RequestLimits limits;
    private final Uploads uploads;
    private final Planner planner;
    private final LiveConfig config;

    RouteController(Doorway doorway, RequestLimits limits, Uploads uploads, Planner planner, LiveConfig config) {
        this.doorway = doorway;
        this.limits = limits;
        this.uploads = uploads;
        this.planner = planner;
        this.config = config;
    }

    @PostMapping({"/v1/route", "/route", "/v1/v1/route"})
    Mono<Explanation> route(ServerHttpRequest request) {
        List<ClientKey> keys = doorway.keysOf(request);
        return limits.within(request, keys, () -> explain(request, keys));
    }

    private Mono<Explanation> explain(ServerHttpRequest request, List<ClientKey> keys) {
        return uploads.read(request, keys.get(0).id(), body -> {
            Snapshot snapshot = config.current();
            RequestOutline outline = RequestScanner.scan(Endpoint.CHAT, body, Auto.NAME);
            return Mono.just(planner.explain(
                    snapshot,
                    Demands.of(
                            Operation.GENERATE,
                            outline,
                            body,
                            new CallHeaders(request.getHeaders()),
                            keys,
                            keys.get(0).payers(snapshot.access()))));
        });
    }
}
