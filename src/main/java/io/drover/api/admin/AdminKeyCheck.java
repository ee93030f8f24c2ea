package io.drover.api.admin;

import io.drover.access.RequestAuthenticator;
import org.springframework.http.CacheControl;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.server.ServerWebExchange;

/** Runs before every {@link AdminController}'s handlers, and before a body is read, so no spelling of a path gets round it. */
@ControllerAdvice(annotations = AdminController.class)
class AdminKeyCheck {
    private final RequestAuthenticator authenticator;

    AdminKeyCheck(RequestAuthenticator authenticator) {
        this.authenticator = authenticator;
    }

    @ModelAttribute
    void requireAdmin(ServerWebExchange exchange) {
        authenticator.requireAdmin(exchange.getRequest());
        exchange.getResponse().getHeaders().setCacheControl(CacheControl.noStore());
    }
}
