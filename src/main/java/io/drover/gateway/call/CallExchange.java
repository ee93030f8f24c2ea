package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;

/**
 * Carries a call, and below the failover filter one of its attempts, through Spring Cloud Gateway's filter chain. Each
 * attempt has an exchange of its own, because two attempts can run at once.
 *
 * <p>Drover's filters come after all others on a route, so no foreign filter can wrap this exchange between two of them.
 */
public final class CallExchange extends ServerWebExchangeDecorator {
    private final Call call;
    private final @Nullable Attempt attempt;

    private CallExchange(Call call, @Nullable Attempt attempt) {
        super(call.request().exchange());
        this.call = call;
        this.attempt = attempt;
    }

    public static CallExchange of(Call call) {
        return new CallExchange(call, null);
    }

    public static CallExchange of(Attempt attempt) {
        return new CallExchange(attempt.call(), attempt);
    }

    public static Call callIn(ServerWebExchange exchange) {
        return ((CallExchange) exchange).call;
    }

    static Attempt attemptIn(ServerWebExchange exchange) {
        return requireNonNull(((CallExchange) exchange).attempt);
    }
}
