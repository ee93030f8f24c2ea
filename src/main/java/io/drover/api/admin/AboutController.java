package io.drover.api.admin;

import io.drover.config.ConfigBootstrap;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;

/** It needs no database, so the dashboard's sign-in works while that is down. */
@AdminController
class AboutController {
    /** @param demo whether the providers are simulated, and {@code /admin/demo} is there */
    record About(boolean demo) {}

    private final About about;

    AboutController(Environment environment) {
        this.about = new About(environment.matchesProfiles(ConfigBootstrap.DEMO_PROFILE));
    }

    @GetMapping("/admin/about")
    About about() {
        return about;
    }
}
