package io.drover.api.admin;

import io.drover.access.RequestAuthenticator;
import org.springframework.http.CacheControl;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.server.ServerWebExchange;

/**
 * Requires the admin key for every {@link AdminController}. The check is tied to the handler and
 * not to its path, so no spelling of a path avoids it. It runs before the body is read.
 */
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
