package io.drover.api.admin;

import io.drover.access.ClientKey;
import io.drover.access.Credentials;
import io.drover.access.KeyRing;
import io.drover.conversation.Failure;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;

/** Runs before every handler in this package, and before its body is read, so no spelling of a path can get round it. */
@ControllerAdvice(basePackageClasses = AdminGuard.class)
public class AdminGuard {
    private final KeyRing ring;

    AdminGuard(KeyRing ring) {
        this.ring = ring;
    }

    /** The admin key is not taken from the query, where proxies and browsers would record it. */
    @ModelAttribute
    void requireAdmin(ServerHttpRequest request) {
        if (!ring.identify(Credentials.inHeaders(request)).stream().allMatch(ClientKey::admin)) {
            throw Failure.FORBIDDEN.because("This route needs the admin key.");
        }
    }
}
