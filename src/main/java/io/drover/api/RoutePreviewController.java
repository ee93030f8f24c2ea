package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.RequestAuthenticator;
import io.drover.common.Operation;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.filter.call.RoutingRequestFactory;
import io.drover.routing.AutoRouter;
import io.drover.routing.RouteExplainer;
import io.drover.routing.RouteExplanation;
import java.util.List;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * Serves {@code /v1/route}, which says where a Chat request would go and why. Nothing is sent to a
 * provider, and nothing is billed.
 */
@RestController
class RoutePreviewController {
    private final RequestAuthenticator authenticator;
    private final ControllerRateLimiter rateLimiter;
    private final RequestBodyReader bodyReader;
    private final RouteExplainer explainer;
    private final LiveConfig config;

    RoutePreviewController(
            RequestAuthenticator authenticator,
            ControllerRateLimiter rateLimiter,
            RequestBodyReader bodyReader,
            RouteExplainer explainer,
            LiveConfig config) {
        this.authenticator = authenticator;
        this.rateLimiter = rateLimiter;
        this.bodyReader = bodyReader;
        this.explainer = explainer;
        this.config = config;
    }

    @PostMapping({"/v1/route", "/route", "/v1/v1/route"})
    Mono<RouteExplanation> route(ServerHttpRequest request) {
        List<ClientKey> keys = authenticator.authenticate(request);
        return rateLimiter.runWithinLimits(request, keys, () -> explain(request, keys));
    }

    private Mono<RouteExplanation> explain(ServerHttpRequest request, List<ClientKey> keys) {
        return bodyReader.read(request, keys.get(0).id(), body -> {
            ConfigSnapshot snapshot = config.current();
            RequestSummary summary = RequestScanner.scan(Endpoint.CHAT, body, () -> AutoRouter.NAME);
            return Mono.just(explainer.explain(
                    snapshot,
                    RoutingRequestFactory.of(
                            Operation.GENERATE,
                            summary,
                            body,
                            new CallHeaders(request.getHeaders()),
                            keys,
                            keys.get(0).allowLists(snapshot.access()),
                            keys.get(0).payers(snapshot.access()))));
        });
    }
}
