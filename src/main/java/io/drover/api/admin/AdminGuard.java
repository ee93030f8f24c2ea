package io.drover.api.admin;

import io.drover.access.Doorway;
import org.springframework.http.CacheControl;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.server.ServerWebExchange;

/** Runs before every {@link AdminController}'s handlers, and before a body is read, so no spelling of a path gets round it. */
@ControllerAdvice(annotations = AdminController.class)
class AdminGuard {
    private final Doorway doorway;

    AdminGuard(Doorway doorway) {
        this.doorway = doorway;
    }

    @ModelAttribute
    void requireAdmin(ServerWebExchange exchange) {
        doorway.requireAdmin(exchange.getRequest());
        exchange.getResponse().getHeaders().setCacheControl(CacheControl.noStore());
    }
}
