package io.drover.api;

import io.drover.access.ClientKeyExtractor;
import io.drover.access.KeyRegistry;
import io.drover.access.RequestTokens;
import io.drover.access.TokenCheck;
import io.drover.access.TokenVerifier;
import io.drover.config.LiveConfig;
import io.drover.config.SignInEntry;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.call.RequestPaths;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Checks a JWT that a caller sends as a key, and leaves the result on the request for {@code RequestAuthenticator}. The
 * check may have to wait for the issuer or the database, and doing it here lets every route authenticate from memory.
 */
@Component
final class AccessTokenFilter implements WebFilter {

    private final TokenVerifier verifier;
    private final KeyRegistry keyRegistry;
    private final ServedRoutes routes;
    private final LiveConfig config;

    AccessTokenFilter(TokenVerifier verifier, KeyRegistry keyRegistry, ServedRoutes routes, LiveConfig config) {
        this.verifier = verifier;
        this.keyRegistry = keyRegistry;
        this.routes = routes;
        this.config = config;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        SignInEntry signIn = config.current().settings().signIn();
        if (signIn == null) {
            return chain.filter(exchange);
        }
        ServerHttpRequest request = exchange.getRequest();
        List<String> credentials = ClientKeyExtractor.of(request);
        String token = RequestTokens.findIn(credentials);
        if (token == null) {
            return chain.filter(exchange);
        }
        RequestTokens.forgetCheck(request);
        List<String> audiences = Stream.concat(
                        Stream.ofNullable(signIn.audience()),
                        config.current().mcp().resourceUrlsFor(RequestPaths.of(request)).stream())
                .toList();
        if (audiences.isEmpty() || credentials.stream().anyMatch(keyRegistry::isKey) || !routes.isForCallers(request)) {
            return chain.filter(exchange);
        }
        CompletableFuture<TokenCheck> check = verifier.check(token, signIn, audiences);
        if (check.isDone()) {
            RequestTokens.keepCheck(request, token, check.join());
            return chain.filter(exchange);
        }
        Executor loop = RequestChannels.of(request).eventLoop();
        // Other requests may share the check, so a caller who hangs up must not cancel it.
        return Mono.fromFuture(check, true)
                .publishOn(Schedulers.fromExecutor(loop))
                .doOnNext(result -> RequestTokens.keepCheck(request, token, result))
                .flatMap(result -> chain.filter(exchange));
    }
}
