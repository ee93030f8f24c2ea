package io.drover.demo;

import io.drover.api.Page;
import io.drover.api.admin.AdminController;
import io.drover.common.FailureKind;
import io.drover.config.ConfigFileEnvironmentPostProcessor;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Lets the demo's administrator take simulated providers down and bring them back. */
@AdminController
@RequestMapping("/admin/demo/providers")
@Profile(ConfigFileEnvironmentPostProcessor.DEMO_PROFILE)
class SimulatedOutageController {
    record View(String name, String type, boolean up) {}

    private final SimulatedProviderServer simulator;

    SimulatedOutageController(SimulatedProviderServer simulator) {
        this.simulator = simulator;
    }

    @GetMapping
    Page<View> list() {
        return Page.whole(simulator.providers().stream()
                .map(SimulatedOutageController::viewOf)
                .toList());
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
                .orElseThrow(() -> FailureKind.NOT_FOUND.because(
                        "There is no simulated provider of that name. GET /admin/demo/providers lists them."));
        provider.setUp(up);
        return viewOf(provider);
    }

    private static View viewOf(SimulatedProvider provider) {
        return new View(provider.name(), provider.type().label(), provider.isUp());
    }
}
