package io.drover.demo;

import io.drover.access.ClientKey;
import io.drover.access.Credentials;
import io.drover.access.KeyRing;
import io.drover.catalog.ConfigBootstrap;
import io.drover.conversation.Failure;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Takes simulated providers down and brings them back. */
@RestController
@RequestMapping("/admin/demo/providers")
@Profile(ConfigBootstrap.DEMO_PROFILE)
class OutageController {
    record View(String name, String type, boolean up) {}

    record Listing(List<View> data) {}

    private final Simulator simulator;
    private final KeyRing ring;

    OutageController(Simulator simulator, KeyRing ring) {
        this.simulator = simulator;
        this.ring = ring;
    }

    /** Runs before every handler here. The guard of the other admin routes covers its own package alone. */
    @ModelAttribute
    void requireAdmin(ServerHttpRequest request) {
        if (!ring.identify(Credentials.inHeaders(request)).stream().allMatch(ClientKey::admin)) {
            throw Failure.FORBIDDEN.because("This route needs the admin key.");
        }
    }

    @GetMapping
    Listing list() {
        return new Listing(
                simulator.providers().stream().map(OutageController::viewOf).toList());
    }

    @PostMapping("/{name}/down")
    View down(@PathVariable String name) {
        return set(name, false);
    }

    @PostMapping("/{name}/up")
    View up(@PathVariable String name) {
        return set(name, true);
    }

    private View set(String name, boolean up) {
        SimulatedProvider provider = simulator
                .find(name)
                .orElseThrow(() -> Failure.NOT_FOUND.because(
                        "There is no simulated provider of that name. GET /admin/demo/providers lists them."));
        provider.setUp(up);
        return viewOf(provider);
    }

    private static View viewOf(SimulatedProvider provider) {
        return new View(provider.name(), provider.type().label(), provider.isUp());
    }
}
