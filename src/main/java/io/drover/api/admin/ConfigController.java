package io.drover.api.admin;

import io.drover.catalog.ConfigException;
import io.drover.catalog.LiveConfig;
import io.drover.conversation.Failure;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@RestController
class ConfigController {
    record Reloaded(int providers, int models, List<String> warnings) {}

    private final LiveConfig config;

    ConfigController(LiveConfig config) {
        this.config = config;
    }

    @PostMapping("/admin/reload")
    Mono<Reloaded> reload() {
        return Mono.fromCallable(config::reload)
                .subscribeOn(Schedulers.boundedElastic())
                .map(next -> new Reloaded(next.providers().size(), next.models().size(), next.warnings()))
                .onErrorMap(
                        ConfigException.class,
                        fault -> Failure.BAD_REQUEST.because(fault.getMessage() + " The old configuration stays."));
    }
}
