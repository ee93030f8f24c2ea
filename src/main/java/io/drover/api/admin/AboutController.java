package io.drover.api.admin;

import io.drover.config.ConfigFileEnvironmentPostProcessor;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * Serves {@code /admin/about}, with which the dashboard checks the admin key. The route needs no
 * database, so signing in works during a database outage.
 */
@AdminController
class AboutController {
    /**
     * @param demo whether the providers are simulated and {@code /admin/demo} is served
     */
    record About(boolean demo) {}

    private final About about;

    AboutController(Environment environment) {
        this.about = new About(environment.matchesProfiles(ConfigFileEnvironmentPostProcessor.DEMO_PROFILE));
    }

    @GetMapping("/admin/about")
    About about() {
        return about;
    }
}
